import { median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const SIZES = [6, 48, 342, 2_000, 20_000, 100_000, 1_000_000];
const LIBRARIES = [APP_NAME, "floor", "ECharts"];
const ROUND_MS = 300;
const MAX_BASELINE_RATIO = 2;

/** Returns the median frame time in ms for each library in `names`. */
async function measureFrameTimes(bench, names, rowCount, roundCount) {
  const [file, scenario] = [getDataFile(rowCount), `drag at ${rowCount}`];
  const appTab = await bench.openApp();
  await appTab.prepareFile(file);
  const [size, tabs] = [await appTab.getPlotSize(), [appTab]];
  for (const name of names.filter((name) => name !== APP_NAME)) {
    tabs.push(await bench.openPeer(name, size));
    await tabs.at(-1).prepareFile(file);
  }
  const frameTimes = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < roundCount; round++) {
    for (const tab of tabs.filter(({ name }) => names.includes(name))) {
      frameTimes[tab.name].push(await tab.callProfiled(scenario, "drag", "timeDrag", ROUND_MS));
      await tab.waitForBackgroundWork();
    }
  }
  for (const tab of tabs) {
    await tab.saveScreenshot(scenario);
    await tab.close();
  }
  return Object.fromEntries(names.map((name) => [name, median(frameTimes[name])]));
}

export async function runDragBenchmark() {
  const [names, roundCount] = [filterSelected(LIBRARIES), options.rounds ?? 5];
  const table = [];
  await withBrowser(async (bench) => {
    for (const rowCount of options.sizes ?? SIZES) {
      const frameTimes = await measureFrameTimes(bench, names, rowCount, roundCount);
      const ratio = frameTimes[APP_NAME] / frameTimes.floor;
      table.push([formatNumber(rowCount), ...names.map((name) => formatNumber(frameTimes[name])), formatNumber(ratio, "×"), checkUpperBound(ratio, MAX_BASELINE_RATIO)]);
    }
  });
  printTable(
    "A frame of a slider drag, in ms",
    `The median of ${roundCount} rounds, taken in turn. Each is the mean frame of a ${ROUND_MS} ms drag, with a redraw and a new MSE in every frame. ` +
      "MSE Lab shows its whole Fit view, after Fit it by hand. The peers show the points, one line, MSE and MAE, on a plot of the same size. " +
      "The floor does so on two bare canvases.",
    ["points", ...names, `${APP_NAME} ÷ floor`, `at most ${MAX_BASELINE_RATIO}×`],
    table,
  );
}
