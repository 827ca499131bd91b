import { median } from "d3-array";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkLowerBound, formatNumber, printTable } from "../support/report.js";

/** Per scenario: the file options, the peer's parser, and the target speedup. */
const SCENARIOS = {
  CSV: { file: {}, reader: "Papa Parse", target: 4 },
  "CSV with a BOM": { file: { shape: "bom" }, reader: "Papa Parse", target: 4 },
  "CSV with a ° in its header": { file: { shape: "accented" }, reader: "Papa Parse", target: 4 },
  xlsx: { file: { format: "xlsx" }, reader: "SheetJS", target: 3 },
};

async function timeDrop(tab, file, name) {
  const [time, size] = [await tab.openFile(file, name, true), await tab.getPlotSize()];
  await tab.close();
  return { time, size };
}

export async function runFilesBenchmark() {
  const [roundCount, rowCount] = [options.rounds ?? 3, options.sizes?.[0] ?? 1_000_000];
  const results = [];
  for (const name of filterSelected(Object.keys(SCENARIOS))) {
    const { reader, target, ...scenario } = SCENARIOS[name];
    const [file, appResults, peerResults] = [getDataFile(rowCount, scenario.file), [], []];
    await withBrowser(async (bench) => {
      for (let round = 0; round < roundCount; round++) {
        appResults.push(await timeDrop(await bench.openApp(), file, name));
        peerResults.push(await timeDrop(await bench.openPeer("ECharts", appResults[0].size), file, name));
      }
    });
    const [appMs, peerMs] = [appResults, peerResults].map((drops) => median(drops, ({ time }) => time));
    results.push([name, formatNumber(appMs), reader, formatNumber(peerMs), formatNumber(peerMs / appMs, "×"), `${target}×`, checkLowerBound(peerMs / appMs, target)]);
  }
  printTable(
    `From dropping a file of ${formatNumber(rowCount)} rows to its picture, in ms`,
    `The median of ${roundCount} rounds, taken in turn, each on a new page that has not started its worker. The peers' scripts are loaded beforehand, and ECharts draws.`,
    ["file", APP_NAME, "peer", "its time", "faster by", "target", ""],
    results,
  );
}
