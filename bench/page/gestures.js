// Input gestures for the Fit view. Multi-frame gestures return the mean step time in ms.
import { clickControl, findControl, fireEvent, getControl, getMetric, getPlot, selectOption } from "./controls.js";
import { measureDuration, REDRAW_WAIT_MS, sleepMs, waitForBackgroundWork, waitForFrame, waitForPaint, waitUntil, waitUntilIdle } from "./waiting.js";

const getTooltip = () => document.querySelector(".tooltip");

export async function measureMeanStep(stepCount, runStep) {
  let total = 0;
  for (let index = 0; index < stepCount; index++) total += await measureDuration(() => runStep(index));
  return total / stepCount;
}

/** Simulates the delay of the file dialog. A synthetic `click` event does not open the dialog. */
export function simulateFileDialog() {
  fireEvent(getControl("Open file"), "click");
  return sleepMs(REDRAW_WAIT_MS);
}

export function startManualFit() {
  clickControl("Fit it by hand");
  return waitUntilIdle(() => getMetric("red-mse") !== undefined);
}

export async function openPreset(name) {
  selectOption("Data set", name);
  await waitForPaint();
  await waitUntilIdle();
  if (findControl("Fit it by hand")) await startManualFit();
  await waitForBackgroundWork();
}

/** Matches `name` as a prefix, because a `<summary>` also lists its section's contents. */
export function toggleSection(name) {
  [...document.querySelectorAll("summary")].find((summary) => summary.textContent.startsWith(name)).click();
  return waitForPaint();
}

export function dispatchKey(name, type = "keydown") {
  getPlot().dispatchEvent(new KeyboardEvent(type, { key: name, bubbles: true, cancelable: true }));
}

export function selectPoint() {
  dispatchKey("n");
  return waitUntilIdle(getTooltip);
}

/** Uses the arrow keys, because the pointer cannot select a single point in dense data. */
export async function dragPoint() {
  const meanStepMs = await measureMeanStep(6, async (index) => {
    const before = getMetric("red-mse");
    dispatchKey(index % 2 === 0 ? "ArrowUp" : "ArrowDown");
    await waitUntil(() => ![before, undefined].includes(getMetric("red-mse")));
    await waitForPaint();
  });
  dispatchKey("ArrowDown", "keyup");
  await waitUntilIdle();
  return meanStepMs;
}

/** Returns the first point's viewport coordinates, read from its tooltip's position. */
export async function locatePoint() {
  await selectPoint();
  const { left, top } = getPlot().getBoundingClientRect();
  const [x, y] = ["--x", "--y"].map((name) => parseFloat(getTooltip().style.getPropertyValue(name)));
  dispatchKey("Escape");
  await waitUntilIdle(() => !getTooltip());
  return { x: left + x, y: top + y };
}

/** Moves the pointer in an outward spiral from (`x`, `y`). */
export async function hoverAroundPoint({ x, y }) {
  const dispatchPointer = (type, options) => getPlot().dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, ...options }));
  let hasFoundPoint = false;
  const meanStepMs = await measureMeanStep(20, async (index) => {
    dispatchPointer("pointermove", { clientX: x + 2 * index * Math.cos(index), clientY: y + 2 * index * Math.sin(index) });
    await waitForPaint();
    hasFoundPoint ||= Boolean(getTooltip());
  });
  dispatchPointer("pointerleave");
  if (!hasFoundPoint) throw new Error("No tooltip appeared");
  return meanStepMs;
}

export const getTable = () => document.querySelector(".rows");

/** Scrolls the table from top to bottom in equal steps. */
export function scrollTable() {
  const stepCount = 10;
  const getFirstRowIndex = () => getTable().querySelector("[data-row]").dataset.row;
  return measureMeanStep(stepCount, async (index) => {
    const before = getFirstRowIndex();
    getTable().scrollTop = ((index + 1) / stepCount) * (getTable().scrollHeight - getTable().clientHeight);
    await waitForFrame();
    await waitUntil(() => getFirstRowIndex() !== before);
    await waitForPaint();
  });
}
