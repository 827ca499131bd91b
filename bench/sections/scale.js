import { withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const MB = 1e6;
const MAX_BYTES = 1e9;
/** Factor by which a ratio may exceed linear scaling, to allow for measurement noise. */
const LINEARITY_TOLERANCE = 1.25;
const DRAG_MS = 1_000;
const LONG_DRAG_MS = 10_000;
const MAX_DRAG_GROWTH_BYTES = 1 * MB;
const FILE_COUNT = 20;
/** `UNDO_BUDGET_BYTES` in src/state/document/history.rs. */
const UNDO_BUDGET_BYTES = 128 * MB;
const MEMORY_METHOD = "The wasm heap is the page's, and never shrinks. The process is the page's renderer, with its workers.";

/** Runs `task` in a new browser, so that process memory reflects only this scenario. */
function runIsolated(task) {
  return withBrowser(async (bench) => {
    const tab = await bench.openApp();
    const measureMemory = async () => {
      await tab.waitForBackgroundWork();
      await tab.page.requestGC();
      return { heap: await tab.callInPage("controls", "getWasmHeapBytes"), ...(await bench.getProcessMemory()) };
    };
    return task(tab, measureMemory);
  });
}

async function measureScaling() {
  const sizes = options.sizes ?? [500_000, 5_000_000];
  const results = [];
  for (const rowCount of sizes) {
    const file = getDataFile(rowCount);
    const runScenario = async (tab, measureMemory) => {
      const importMs = await tab.openFile(file, `open ${rowCount}`);
      await tab.showRedLine();
      const frameMs = await tab.callProfiled(`drag at ${rowCount}`, "drag", "timeDrag", DRAG_MS);
      await tab.waitForBackgroundWork();
      const logScaleMs = await tab.callProfiled(`log scale at ${rowCount}`, "rendering", "timeClick", "Log scale");
      return { importMs, frameMs, logScaleMs, ...(await measureMemory()) };
    };
    results.push(await runIsolated(runScenario));
  }
  const limit = (LINEARITY_TOLERANCE * sizes.at(-1)) / sizes[0];
  const formatRow = (name, key, unit, maxValue) => {
    const [values, last] = [results.map((result) => formatNumber(result[key] / unit)), results.at(-1)[key]];
    const ratio = last / results[0][key];
    return [name, ...values, formatNumber(ratio, "×"), checkUpperBound(ratio, limit), maxValue ? checkUpperBound(last, maxValue) : ""];
  };
  printTable(
    "Time and memory as the rows grow",
    `One run at each size. "In proportion" allows ${formatNumber(limit, "×")}. ${MEMORY_METHOD}`,
    ["", ...sizes.map((rowCount) => `${formatNumber(rowCount)} rows`), "ratio", "in proportion", "under 1 GB"],
    [
      formatRow("open the file, ms", "importMs", 1),
      formatRow("a drag frame, ms", "frameMs", 1),
      formatRow("log scale, ms", "logScaleMs", 1),
      formatRow("wasm heap, MB", "heap", MB, MAX_BYTES),
      formatRow("process at its peak, MB", "peak", MB, MAX_BYTES),
    ],
  );
}

function printGrowth(title, method, stages, maxGrowth) {
  const [first, last] = [Object.values(stages)[0], Object.values(stages).at(-1)];
  const formatRow = (name, key) => [name, ...Object.values(stages).map((stage) => formatNumber(stage[key] / MB)), formatNumber((last[key] - first[key]) / MB)];
  printTable(
    `${title}, in MB`,
    `${method} ${MEMORY_METHOD}`,
    ["", ...Object.keys(stages), "growth", `at most ${formatNumber(maxGrowth / MB)}`],
    [
      [...formatRow("wasm heap", "heap"), checkUpperBound(last.heap - first.heap, maxGrowth)],
      [...formatRow("process", "resident"), ""],
    ],
  );
}

async function measureLongDrag(tab, measureMemory) {
  const rowCount = options.sizes?.at(-1) ?? 5_000_000;
  await tab.prepareFile(getDataFile(rowCount));
  await tab.callInPage("drag", "timeDrag", DRAG_MS);
  const before = await measureMemory();
  const frameCount = LONG_DRAG_MS / (await tab.callProfiled("long drag", "drag", "timeDrag", LONG_DRAG_MS));
  const method = `${formatNumber(rowCount)} rows, and ${formatNumber(Math.round(frameCount))} frames in one drag, after a short one.`;
  printGrowth("Memory over a long drag", method, { before, after: await measureMemory() }, MAX_DRAG_GROWTH_BYTES);
}

async function measureRepeatedImports(tab, measureMemory) {
  const rowCount = options.sizes?.[0] ?? 1_000_000;
  const stages = {};
  for (let count = 1; count <= FILE_COUNT; count++) {
    await tab.openFile(getDataFile(rowCount, { seed: count }), "files in turn");
    if (count === 2 || count % 5 === 0) stages[`after ${count}`] = await measureMemory();
  }
  const method =
    `Each has ${formatNumber(rowCount)} rows. The limit is the undo budget. ` +
    "Growth is counted from the second file, since opening one needs room beside the one before.";
  printGrowth(`Memory over ${FILE_COUNT} files opened in turn`, method, stages, UNDO_BUDGET_BYTES);
}

/** Sums memory over all browser processes, to include the output file's buffer. */
async function measureExport() {
  const rowCount = options.sizes?.at(-1) ?? 5_000_000;
  const results = [];
  for (const format of ["xlsx", "CSV"]) {
    const runScenario = async (bench) => {
      const tab = await bench.openApp();
      await tab.prepareFile(getDataFile(rowCount));
      await tab.callInPage("features", "setUpFeature", `export ${format}`);
      let peak = 0;
      const samplingTimer = setInterval(async () => (peak = Math.max(peak, await bench.getTotalMemory())), 200);
      const { time } = await tab.callInPage("features", "timeFeature", `export ${format}`).finally(() => clearInterval(samplingTimer));
      return [format, formatNumber(time), formatNumber(peak / MB), checkUpperBound(peak, MAX_BYTES)];
    };
    results.push(await withBrowser(runScenario));
  }
  const method = "The memory is the largest sum of all the browser's processes' proportional set sizes, sampled five times a second.";
  printTable(`Exporting ${formatNumber(rowCount)} rows`, method, ["format", "ms", "MB", "under 1 GB"], results);
}

const SCENARIOS = {
  proportion: measureScaling,
  export: measureExport,
  "long drag": () => runIsolated(measureLongDrag),
  files: () => runIsolated(measureRepeatedImports),
};

export async function runScaleBenchmark() {
  for (const name of filterSelected(Object.keys(SCENARIOS))) await SCENARIOS[name]();
}
