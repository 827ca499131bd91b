import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { max, median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { MODELS } from "../support/models.js";
import { isSelected, options } from "../support/options.js";
import { checkLowerBound, checkUpperBound, formatNumber, printTable } from "../support/report.js";

const PEER_SCRIPT = resolve(import.meta.dirname, "../peers/curve_fit.py");
const MIN_SPEEDUP = 2;
const START_ERROR = 0.05;
const MSE_TOLERANCE = 1e-6;
/** The slowest family of tests/core/generated_fits, at the largest size that is generated. */
const SLOWEST_FORMULA = "a1*exp(-(x-m1)^2/(2*w1^2)) + a2*exp(-(x-m2)^2/(2*w2^2)) + a3*exp(-(x-m3)^2/(2*w3^2)) + c";
const SLOWEST_ROW_COUNT = 2_000;
const SLOWEST_LIMIT_MS = 500;
/** The noise has variance 1, and missing the smallest peak would add about 3.6. */
const SLOWEST_MAX_MSE = 1.15;

/** Opens each of `files` on a new page and calls the page's timing function `name`. Returns the results. */
async function fitOnNewPages(files, scenario, name, argument) {
  const fits = [];
  await withBrowser(async (bench) => {
    for (const file of files) {
      const tab = await bench.openApp();
      await tab.openFile(file, "open the file");
      await tab.waitForBackgroundWork();
      fits.push(await tab.callProfiled(scenario, "rendering", name, argument));
      await tab.close();
    }
  });
  return fits;
}

async function measureSlowestFamily() {
  const files = Array.from({ length: options.rounds ?? 5 }, (_, index) => getDataFile(SLOWEST_ROW_COUNT, { shape: "peaks", seed: index + 1 }));
  const fits = await fitOnNewPages(files, "three Gaussians", "timeFormulaFit", SLOWEST_FORMULA);
  const [time, maxMse] = [median(fits, (fit) => fit.time), max(fits, (fit) => fit.mse)];
  printTable(
    `Three Gaussian peaks, with 10 parameters, for ${formatNumber(SLOWEST_ROW_COUNT)} points`,
    `${files.length} data sets with noise of variance 1. Each is timed on a new page from entering the formula to the MSE, with no starting values.`,
    ["median, ms", "slowest, ms", "highest MSE", `median within ${SLOWEST_LIMIT_MS} ms`, "every peak found"],
    [[formatNumber(time), formatNumber(max(fits, (fit) => fit.time)), formatNumber(maxMse), checkUpperBound(time, SLOWEST_LIMIT_MS), checkUpperBound(maxMse, SLOWEST_MAX_MSE)]],
  );
}

/** Returns the table row of one entry of `MODELS`. */
async function measureModel(id, rowCount, roundCount) {
  const [{ name, values }, file] = [MODELS[id], getDataFile(rowCount, { shape: id })];
  const start = JSON.stringify(values.map((value, index) => value * (1 + START_ERROR * (-1) ** index)));
  const peer = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [PEER_SCRIPT, file.path, roundCount, id, start]));
  const fits = await fitOnNewPages(Array(roundCount).fill(file), name, id === "own" ? "timeFormulaFit" : "timeBestFit", name);
  const time = median(fits, (fit) => fit.time);
  const hasSameMse = fits.every((fit) => Math.abs(fit.mse / peer.mse - 1) < MSE_TOLERANCE);
  return [name, formatNumber(time), formatNumber(peer.time), formatNumber(peer.time / time, "×"), checkLowerBound(peer.time / time, MIN_SPEEDUP), hasSameMse ? "yes" : "**no**"];
}

async function measureModels(ids) {
  const [roundCount, rowCount, rows] = [options.rounds ?? 3, options.sizes?.[0] ?? 1_000_000, []];
  for (const id of ids) rows.push(await measureModel(id, rowCount, roundCount));
  printTable(
    `The best curve for ${formatNumber(rowCount)} points, in ms`,
    `The median of ${roundCount} fits. MSE Lab has no starting values, and is timed on a new page from choosing the model to the MSE. ` +
      `SciPy runs natively, from values that are ${100 * START_ERROR}% off.`,
    ["model", APP_NAME, "curve_fit", "faster by", `at least ${MIN_SPEEDUP}×`, "the same MSE"],
    rows,
  );
}

export async function runCurveBenchmark() {
  const ids = Object.keys(MODELS).filter(isSelected);
  if (ids.length > 0) await measureModels(ids);
  if (isSelected("three Gaussians")) await measureSlowestFamily();
}
