// Measures the time from an action until all points are painted.
import { clickControl, dropStagedFile, enterText, getMetric, getPaintCount, getPlot, getPrimaryMse, selectOption, selectStagedFile } from "./controls.js";
import { simulateFileDialog } from "./gestures.js";
import { measureDuration, pollWithTimeout, REDRAW_WAIT_MS, sleepMs, waitForBackgroundWork, waitForPaint, waitUntil } from "./waiting.js";

/** The points are on the first canvas. Plotly has no canvas. */
const getPointPaintCount = () => getPaintCount(getPlot().querySelector("canvas") ?? getPlot());

/** Only the last paint is known to be complete, so each repaint within `REDRAW_WAIT_MS` updates the end time. */
export async function timeFinalPaint(action, isReady = () => true) {
  await sleepMs(0);
  let paintCount = getPointPaintCount();
  const isRepainted = () => getPointPaintCount() !== paintCount;
  const start = performance.now();
  action();
  await waitUntil(() => isReady() && isRepainted());
  let end;
  do {
    paintCount = getPointPaintCount();
    await waitForPaint();
    end = performance.now();
  } while (await pollWithTimeout(REDRAW_WAIT_MS, isRepainted));
  return end - start;
}

export async function timeImport(rowCount, isDropped) {
  if (!isDropped) await simulateFileDialog();
  const before = getPrimaryMse();
  return timeFinalPaint(isDropped ? dropStagedFile : selectStagedFile, () => getMetric("point-count") === rowCount && ![before, undefined].includes(getPrimaryMse()));
}

/** Measures the time from `action` until the best fit's MSE is updated. */
async function timeBestFitUpdate(action) {
  const before = getMetric("best-mse");
  const time = await measureDuration(() => {
    action();
    return waitUntil(() => ![before, undefined].includes(getMetric("best-mse")));
  });
  return { time, mse: getMetric("best-mse") };
}

export async function timeBestFit(model) {
  // A file opens with a line, so that has to be replaced before it can be timed.
  if (model === "Line") await timeBestFit("Logarithmic").then(waitForBackgroundWork);
  return timeBestFitUpdate(() => selectOption("Model", model));
}

export async function timeFormulaFit(formula) {
  selectOption("Model", "Your own");
  await waitForBackgroundWork();
  return timeBestFitUpdate(() => enterText("Formula", formula));
}

export function timeClick(name) {
  return timeFinalPaint(() => clickControl(name));
}
