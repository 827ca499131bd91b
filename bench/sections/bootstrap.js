import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { isSelected, options } from "../support/options.js";
import { checkLowerBound, checkUpperBound, formatNumber, printTable } from "../support/report.js";

const PEER_SCRIPT = resolve(import.meta.dirname, "../peers/bootstrap.py");
const CURVE = { kind: "curve", model: "Levelling off", parameter: "k", shape: "cooling", peerName: "A loop of SciPy's curve_fit", minSpeedup: 10 };
const LINE = { kind: "line", model: "Line", parameter: "slope", shape: "plain", peerName: "scipy.stats.bootstrap", minSpeedup: 2 };
const COMPARISONS = [
  { ...CURVE, rowCount: 30 },
  { ...CURVE, rowCount: 400 },
  { ...LINE, rowCount: 5_000 },
];
const LARGE_ROW_COUNT = 1_000_000;
const LONGEST_TASK_LIMIT_MS = 100;

/** Runs the bootstrap of `file` on `roundCount` new pages. Returns the results. */
function runOnNewPages(file, { kind, model, parameter }, roundCount) {
  return withBrowser(async (bench) => {
    const results = [];
    for (let round = 0; round < roundCount; round++) {
      const tab = await bench.openApp();
      await tab.openFile(file, "open the file");
      await tab.waitForBackgroundWork();
      results.push(await tab.callProfiled(`bootstrap of a ${kind}`, "bootstrap", "timeBootstrap", { model, parameter }));
      await tab.close();
    }
    return results;
  });
}

const formatInterval = ({ low, high }) => `${low.toPrecision(4)} to ${high.toPrecision(4)}`;

async function compareWithPeer(scenario) {
  const { kind, parameter, shape, rowCount, peerName, minSpeedup } = scenario;
  const [roundCount, file] = [options.rounds ?? 5, getDataFile(rowCount, { shape })];
  const peerResult = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [PEER_SCRIPT, kind, file.path, roundCount]));
  const results = await runOnNewPages(file, scenario, roundCount);
  const time = median(results, (result) => result.time);
  const speedup = peerResult.time / time;
  printTable(
    `The bootstrap of a ${kind} on ${formatNumber(rowCount)} points`,
    `2,000 resamples, the median of ${roundCount} runs. MSE Lab is timed on a new page from ticking Bootstrap to the interval. ` +
      "SciPy runs natively, with other random resamples.",
    ["", "ms", `95% interval of ${parameter}`, "times as fast", `at least ${minSpeedup} times`],
    [
      [APP_NAME, formatNumber(time), formatInterval(results[0]), formatNumber(speedup), checkLowerBound(speedup, minSpeedup)],
      [peerName, formatNumber(peerResult.time), formatInterval(peerResult), "", ""],
    ],
  );
}

async function measureLargeBootstrap() {
  const file = getDataFile(options.sizes?.[0] ?? LARGE_ROW_COUNT);
  const [{ time, longestTaskMs }] = await runOnNewPages(file, LINE, 1);
  printTable(
    `The bootstrap of a line on ${formatNumber(file.rowCount)} points`,
    "One run. Tasks under 50 ms are not reported.",
    ["ms", "longest task, ms", `within ${LONGEST_TASK_LIMIT_MS} ms`],
    [[formatNumber(time), formatNumber(longestTaskMs), checkUpperBound(longestTaskMs, LONGEST_TASK_LIMIT_MS)]],
  );
}

export async function runBootstrapBenchmark() {
  for (const scenario of COMPARISONS.filter(({ kind }) => isSelected(kind))) await compareWithPeer(scenario);
  if (isSelected("large")) await measureLargeBootstrap();
}
