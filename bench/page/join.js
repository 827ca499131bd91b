// In-page functions for sections/join.js.
import { clickControl, getMetric, selectStagedFile } from "./controls.js";
import { measureWithLongestTask, waitForBackgroundWork, waitUntilIdle } from "./waiting.js";

export async function openActualValues(rowCount) {
  clickControl("Score");
  await waitUntilIdle(() => getMetric("score-mse") !== undefined);
  selectStagedFile();
  await waitUntilIdle(() => getMetric("point-count") === rowCount);
  await waitForBackgroundWork();
}

/** Returns the time until the scores are painted, and the longest task until the autosave completes. */
export function timeJoin(rowCount, mae) {
  const runJoin = () => {
    selectStagedFile("Add predictions");
    return waitUntilIdle(() => getMetric("score-mae") === mae && getMetric("point-count") === rowCount);
  };
  return measureWithLongestTask(runJoin, waitForBackgroundWork);
}
