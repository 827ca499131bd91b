import { median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkLowerBound, formatNumber, printTable } from "../support/report.js";

const PEER = "ECharts";
const IMPORT_SCENARIO = "open the file";
/** Per scenario: the target speedup, the control that performs the action, and the control that reverts it. */
const SCENARIOS = {
  [IMPORT_SCENARIO]: { target: 4 },
  "log scale": { target: 25, control: "Log scale", undoControl: "Log scale" },
  zoom: { target: 10, control: "Zoom in", undoControl: "Zoom out" },
};

/** Each scenario's time on a new page, which has nothing cached. */
async function measureScenarios(tab, file, names) {
  const times = { [IMPORT_SCENARIO]: await (names.includes(IMPORT_SCENARIO) ? tab.openFile(file, IMPORT_SCENARIO) : tab.prepareFile(file)) };
  await tab.saveScreenshot(IMPORT_SCENARIO);
  const clickScenarios = names.filter((name) => name !== IMPORT_SCENARIO);
  for (const name of clickScenarios) {
    await tab.waitForBackgroundWork();
    times[name] = await tab.callProfiled(name, "rendering", "timeClick", SCENARIOS[name].control);
    await tab.saveScreenshot(name);
    if (name !== clickScenarios.at(-1)) await tab.callInPage("rendering", "timeClick", SCENARIOS[name].undoControl);
  }
  const size = await tab.getPlotSize();
  await tab.close();
  return { times, size };
}

export async function runLoadBenchmark() {
  const [names, roundCount] = [filterSelected(Object.keys(SCENARIOS)), options.rounds ?? 3];
  for (const rowCount of options.sizes ?? [1_000_000]) {
    const [file, appResults, peerResults] = [getDataFile(rowCount), [], []];
    await withBrowser(async (bench) => {
      for (let round = 0; round < roundCount; round++) {
        appResults.push(await measureScenarios(await bench.openApp(), file, names));
        peerResults.push(await measureScenarios(await bench.openPeer(PEER, appResults[0].size), file, names));
      }
    });
    const formatRow = (name) => {
      const [appMs, peerMs] = [appResults, peerResults].map((runs) => median(runs, ({ times }) => times[name]));
      const { target } = SCENARIOS[name];
      return [name, formatNumber(appMs), formatNumber(peerMs), formatNumber(peerMs / appMs, "×"), `${target}×`, checkLowerBound(peerMs / appMs, target)];
    };
    printTable(
      `From an action to the picture of ${formatNumber(rowCount)} points, in ms`,
      `The median of ${roundCount} rounds, taken in turn, each on a new page. The file is a CSV of ${formatNumber(file.bytes / 1e6)} MB. ` +
        "The peers' scripts are loaded beforehand, and MSE Lab may start its file reader at the click on Open file, a moment before the file is chosen.",
      ["action", APP_NAME, `Papa Parse and ${PEER}`, "faster by", "target", ""],
      names.map(formatRow),
    );
  }
}
