// Measures the time from ticking Bootstrap until a parameter's interval is on the page.
import { clickControl, findControl, getMetric, selectOption } from "./controls.js";
import { measureWithLongestTask, pollWithTimeout, waitForBackgroundWork, waitUntil } from "./waiting.js";

const TIMEOUT_MS = 600_000;

export async function timeBootstrap({ model, parameter }) {
  selectOption("Model", model);
  await waitForBackgroundWork();
  [...document.querySelectorAll("summary")].find((summary) => summary.textContent.startsWith("Report")).click();
  await waitUntil(() => findControl("Bootstrap"));
  await waitForBackgroundWork();
  const getBound = (end) => getMetric(`bootstrap-${parameter}-${end}`);
  const timing = await measureWithLongestTask(async () => {
    clickControl("Bootstrap");
    if (!(await pollWithTimeout(TIMEOUT_MS, () => getBound("low") !== undefined))) throw new Error(`No interval for ${parameter} after ${TIMEOUT_MS} ms`);
  });
  return { ...timing, low: getBound("low"), high: getBound("high") };
}
