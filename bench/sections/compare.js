// "Compare models": its speed against scikit-learn and SciPy, and its effect on the main thread.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { greatest, median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkLowerBound, checkUpperBound, formatNumber, printTable } from "../support/report.js";

const PEER_SCRIPT = resolve(import.meta.dirname, "../peers/cross_validation.py");
const LEAVE_ONE_OUT_ROW_COUNT = 400;
const MIN_SPEEDUP = 10;
const MAX_TASK_MS = 100;

/** Opens `file` on a new page, and times the comparison. */
async function compareOnNewPage(bench, file) {
  const tab = await bench.openApp();
  await tab.openFile(file, "open the file");
  await tab.waitForBackgroundWork();
  return { tab, ...(await tab.callProfiled(`compare models at ${file.rowCount}`, "compare", "timeComparison")) };
}

async function measureLeaveOneOut() {
  const [roundCount, file] = [options.rounds ?? 5, getDataFile(LEAVE_ONE_OUT_ROW_COUNT, { shape: "cooling" })];
  const times = [];
  let mses, starts;
  await withBrowser(async (bench) => {
    for (let round = 0; round < roundCount; round++) {
      const result = await compareOnNewPage(bench, file);
      times.push(result.time);
      mses = result.mses;
      starts ??= await result.tab.callInPage("compare", "readParameters", Object.keys(mses));
      await result.tab.close();
    }
  });
  const peer = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [PEER_SCRIPT, file.path, roundCount, JSON.stringify(starts)]));
  const [time, modelIds] = [median(times), Object.keys(mses)];
  const getDifference = (modelId) => Math.abs(mses[modelId] / peer.mses[modelId] - 1);
  const worstId = greatest(modelIds, getDifference);
  printTable(
    `Compare models, by leave-one-out on ${formatNumber(file.rowCount)} points`,
    `The median of ${roundCount} runs. MSE Lab is timed on a new page from opening the section to the verdict, which includes its search for every model's fit. ` +
      `The peers run natively, refit only the ${modelIds.length} models that it ranks, and start from its fits: ${modelIds.join(", ")}. ` +
      `Their MSEs differ from its own by a fraction of at most ${getDifference(worstId).toExponential(0)}, for ${worstId}.`,
    ["", "ms", "speed-up", `at least ${MIN_SPEEDUP}×`],
    [
      [APP_NAME, formatNumber(time), formatNumber(peer.time / time, "×"), checkLowerBound(peer.time / time, MIN_SPEEDUP)],
      ["scikit-learn and SciPy", formatNumber(peer.time), "", ""],
    ],
  );
}

async function measureTenFold() {
  const file = getDataFile(options.sizes?.[0] ?? 1_000_000, { shape: "cooling" });
  const { time, longestTaskMs, mses } = await withBrowser((bench) => compareOnNewPage(bench, file));
  printTable(
    `Compare models on ${formatNumber(file.rowCount)} points, in ms`,
    "One run. The block is the longest task on the main thread.",
    ["models ranked", "time", "longest block", `block at most ${MAX_TASK_MS}`],
    [[Object.keys(mses).length, formatNumber(time), longestTaskMs === 0 ? "under 50" : formatNumber(longestTaskMs), checkUpperBound(longestTaskMs, MAX_TASK_MS)]],
  );
}

const SCENARIOS = { "leave-one-out": measureLeaveOneOut, "10-fold": measureTenFold };

export async function runCompareBenchmark() {
  for (const name of filterSelected(Object.keys(SCENARIOS))) await SCENARIOS[name]();
}
