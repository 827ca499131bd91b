// Each function returns the time until the final paint, and the longest main-thread task.
import { clickControl, getMetric, selectOption } from "./controls.js";
import { timeFinalPaint, timeImport } from "./rendering.js";
import { measureWithLongestTask, waitForBackgroundWork } from "./waiting.js";

/** `measure` resolves to its own time, which excludes its wait for further paints. */
async function addLongestTask(measure) {
  let time;
  const { longestTaskMs } = await measureWithLongestTask(async () => (time = await measure()), waitForBackgroundWork);
  return { time, longestTaskMs };
}

export const measureImport = (rowCount) => addLongestTask(() => timeImport(rowCount, true));

export function measureGrouping(column, groupCount) {
  const isFitted = () => getMetric(`group-${groupCount}-slope`) !== undefined;
  return addLongestTask(() => timeFinalPaint(() => selectOption("Group by", column), isFitted));
}

export async function measureRedraw() {
  const result = await addLongestTask(() => timeFinalPaint(() => clickControl("Zoom out")));
  clickControl("Reset zoom");
  await waitForBackgroundWork();
  return result;
}
