// In-page functions for sections/compare.js.
import { getMetric } from "./controls.js";
import { toggleSection } from "./gestures.js";
import { measureWithLongestTask, pollWithTimeout, waitForPaint, waitUntilIdle } from "./waiting.js";

const TIMEOUT_MS = 300_000;
/** In the order of the arguments in peers/cross_validation.py. */
const NONLINEAR_PARAMETERS = {
  "levelling-off": ["c", "a", "k"],
  logistic: ["L", "k", "x0"],
  "michaelis-menten": ["Vmax", "Km"],
  "dose-response": ["Bottom", "Top", "EC50", "Hill"],
  "inverse-power": ["a", "n"],
  sine: ["a", "b", "c", "d"],
  "damped-oscillation": ["A", "k", "omega", "phi", "c"],
  "gaussian-peak": ["A", "mu", "sigma", "c"],
};

/** Returns the time until the verdict is painted, the longest task, and the MSE of each ranked model by its id. */
export async function timeComparison() {
  const timing = await measureWithLongestTask(async () => {
    await toggleSection("Compare models");
    if (!(await pollWithTimeout(TIMEOUT_MS, () => document.querySelector(".model-verdict")))) throw new Error(`No verdict after ${TIMEOUT_MS} ms`);
    await waitForPaint();
  });
  const entries = [...document.querySelectorAll("[id^=cv-][value]")].map(({ id }) => [id.replace("cv-", ""), getMetric(id)]);
  return { ...timing, mses: Object.fromEntries(entries) };
}

/** Chooses each nonlinear model of `modelIds`. Returns each model's fitted parameters, which are empty if it is linear. */
export async function readParameters(modelIds) {
  const parameters = {};
  for (const modelId of modelIds) {
    const names = NONLINEAR_PARAMETERS[modelId] ?? [];
    if (names.length > 0) {
      const row = document.getElementById(`cv-${modelId}`).closest("tr");
      row.click();
      await waitUntilIdle(() => row.querySelector("[aria-pressed=true]") && names.every((name) => getMetric(`best-${name}`) !== undefined));
    }
    parameters[modelId] = names.map((name) => getMetric(`best-${name}`));
  }
  return parameters;
}
