const TIMEOUT_MS = 60_000;
const POLL_MS = 5;
/** Exceeds the debounce delay for redrawing off-screen charts. */
export const REDRAW_WAIT_MS = 350;
/** Exceeds the autosave debounce delay. */
const AUTOSAVE_WAIT_MS = 750;

export const waitForFrame = () => new Promise(requestAnimationFrame);
export const sleepMs = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves after the next frame is painted. */
export async function waitForPaint() {
  await waitForFrame();
  await sleepMs(0);
}

/** Returns whether `condition` became true within `timeoutMs`. Polls by timer, because polling per frame would saturate a core. */
export async function pollWithTimeout(timeoutMs, condition) {
  const deadline = performance.now() + timeoutMs;
  while (!condition()) {
    if (performance.now() > deadline) return false;
    await new Promise((resolve) => {
      window.probe.onChange = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
  return true;
}

function getAlertText() {
  return [...document.querySelectorAll("[role=alert]")].find((alert) => alert.textContent)?.textContent;
}

export async function waitUntil(condition) {
  const isMet = await pollWithTimeout(TIMEOUT_MS, () => condition() || getAlertText());
  if (!isMet) throw new Error(`Timed out after ${TIMEOUT_MS} ms waiting for ${condition}`);
  if (!condition()) throw new Error(`The page shows an alert: ${getAlertText()}`);
}

function isBusy() {
  const isPending = (data) => data.textContent.startsWith("pending");
  return document.querySelector("progress, .search-status") || [...document.querySelectorAll("data:not([value])")].some(isPending);
}

/** Resolves when `condition` is true, no computation is pending, and the next frame is painted. */
export async function waitUntilIdle(condition = () => true) {
  await waitUntil(condition);
  await waitUntil(() => !isBusy());
  await waitForPaint();
}

/** Waits for deferred redraws and the autosave to complete. */
export async function waitForBackgroundWork() {
  await waitUntilIdle();
  await sleepMs(AUTOSAVE_WAIT_MS);
  await waitUntil(() => window.probe.pendingWriteCount === 0);
}

/** Returns the duration of `task` in ms. */
export async function measureDuration(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** Returns the duration of `task`, and the longest main-thread task until `waitAfter` resolves. Tasks under 50 ms are not reported. */
export async function measureWithLongestTask(task, waitAfter = () => sleepMs(REDRAW_WAIT_MS)) {
  // Yields to the event loop, because the Long Tasks API does not report code that the driver evaluates.
  await sleepMs(0);
  const longTasks = [];
  const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  const time = await measureDuration(task);
  await waitAfter();
  longTasks.push(...observer.takeRecords());
  observer.disconnect();
  return { time, longestTaskMs: Math.max(0, ...longTasks.map((entry) => entry.duration)) };
}
