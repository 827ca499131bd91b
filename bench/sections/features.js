import { greatest } from "d3-array";
import { FEATURES } from "../page/features.js";
import { withBrowser } from "../support/browser.js";
import { getDataFile, STRESS_SHAPES } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable, reportFailure } from "../support/report.js";

const MAX_TASK_MS = 100;

async function measureFeature(tab, name, rowCount, shape) {
  const { format } = FEATURES[name];
  // A million `wide` rows would exceed the limit on a workbook's uncompressed size.
  const stagedShape = format === "xlsx" && shape === "wide" ? "skewed" : shape;
  if (format) await tab.stageFile(getDataFile(rowCount, { shape: stagedShape, format, seed: 2 }).path);
  await tab.callInPage("features", "setUpFeature", name);
  const result = await tab.callProfiled(`${name} at ${rowCount}`, "features", "timeFeature", name);
  await tab.saveScreenshot(`${name} ${shape} ${rowCount}`);
  await tab.callInPage("features", "tearDownFeature", name);
  return result;
}

/** Runs the features sequentially in one tab. A failure leaves its state unknown, so the tab is then replaced. */
async function measureFeatures(bench, names, rowCount, shape) {
  const results = [];
  let tab;
  for (const name of names) {
    if (!tab) {
      tab = await bench.openApp();
      await tab.prepareFile(getDataFile(rowCount, { shape }));
    }
    try {
      results.push({ name, rowCount, shape, ...(await measureFeature(tab, name, rowCount, shape)) });
    } catch (error) {
      reportFailure(`${name}, on ${formatNumber(rowCount)} ${shape} rows`, error);
      await tab.close();
      tab = undefined;
    }
  }
  await tab?.close();
  return results;
}

function formatMaximum(results, key) {
  const result = greatest(results, (result) => result[key]);
  if (!result) return "";
  return result[key] === 0 ? "under 50" : `${formatNumber(result[key])} (${result.shape})`;
}

export async function runFeaturesBenchmark() {
  const [names, sizes, shapes] = [filterSelected(Object.keys(FEATURES)), options.sizes ?? [1_000, 1_000_000], options.shapes ?? STRESS_SHAPES];
  const unknownShape = shapes.find((shape) => !STRESS_SHAPES.includes(shape));
  if (unknownShape !== undefined) throw new Error(`Unknown shape "${unknownShape}". Expected one of: ${STRESS_SHAPES.join(", ")}.`);
  const results = [];
  await withBrowser(async (bench) => {
    for (const rowCount of sizes) for (const shape of shapes) results.push(...(await measureFeatures(bench, names, rowCount, shape)));
  });
  const formatRow = (name) => {
    const featureResults = results.filter((result) => result.name === name);
    const bySize = sizes.map((rowCount) => featureResults.filter((result) => result.rowCount === rowCount));
    const isComplete = featureResults.length === sizes.length * shapes.length;
    const status = isComplete ? checkUpperBound(Math.max(...featureResults.map(({ longestTaskMs }) => longestTaskMs)), MAX_TASK_MS) : "**failed**";
    return [name, ...bySize.flatMap((group) => [formatMaximum(group, "time"), formatMaximum(group, "longestTaskMs")]), status];
  };
  printTable(
    "Each feature, in ms",
    `The time to the result on screen, and the longest task on the main thread. Each is the worst of one run on each shape of data: ${shapes.join(", ")}.`,
    ["feature", ...sizes.flatMap((rowCount) => [`${formatNumber(rowCount)} rows: time`, "longest block"]), `block at most ${MAX_TASK_MS}`],
    names.map(formatRow),
  );
}
