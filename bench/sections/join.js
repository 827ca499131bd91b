// Score's "Add predictions": a file of shuffled rows is matched with an open table on their ids.
import { median, range, shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import { withBrowser } from "../support/browser.js";
import { filterSelected, options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const MAX_TASK_MS = 100;
/** Each model's absolute error on every row, so an incorrect join changes the MAE. In descending order. */
const MODEL_ERRORS = [3, 2];
const ID_FORMATTERS = {
  "numeric ids": (row) => 100_000 + 7 * row,
  "text ids": (row) => `order-${row.toString(36)}`,
};

function createShuffledFile(name, rowCount, formatId, absoluteError) {
  const order = shuffler(randomLcg(absoluteError + 1))(range(rowCount));
  const lines = order.map((row) => `${formatId(row)},${100 + (row % 9973) / 4 + (row % 2 ? absoluteError : -absoluteError)}`);
  return { name, mimeType: "text/csv", buffer: Buffer.from(`id,price\n${lines.join("\n")}`) };
}

async function timeJoins(tab, scenario, rowCount, [table, ...models]) {
  await tab.stageFile(table);
  await tab.callInPage("join", "openActualValues", rowCount);
  const results = [];
  for (const [index, model] of models.entries()) {
    await tab.stageFile(model);
    results.push(await tab.callProfiled(`join on ${scenario}`, "join", "timeJoin", rowCount, MODEL_ERRORS[index]));
  }
  await tab.saveScreenshot(`join on ${scenario}`);
  await tab.close();
  return results;
}

export async function runJoinBenchmark() {
  const [roundCount, rowCount] = [options.rounds ?? 3, options.sizes?.[0] ?? 1_000_000];
  const lines = [];
  for (const scenario of filterSelected(Object.keys(ID_FORMATTERS))) {
    const files = [0, ...MODEL_ERRORS].map((absoluteError) => createShuffledFile(`off by ${absoluteError}.csv`, rowCount, ID_FORMATTERS[scenario], absoluteError));
    const results = [];
    await withBrowser(async (bench) => {
      for (let round = 0; round < roundCount; round++) results.push(...(await timeJoins(await bench.openApp(), scenario, rowCount, files)));
    });
    const longestTaskMs = Math.max(...results.map(({ longestTaskMs }) => longestTaskMs));
    lines.push([scenario, formatNumber(median(results, ({ time }) => time)), longestTaskMs === 0 ? "under 50" : formatNumber(longestTaskMs), checkUpperBound(longestTaskMs, MAX_TASK_MS)]);
  }
  printTable(
    `Adding ${formatNumber(rowCount)} shuffled predictions in Score, in ms`,
    `Two files are added in each of ${roundCount} rounds. The time to the scores on screen is their median. The block is the longest task on the main thread in any of them, until the work is saved.`,
    ["matched on", "time", "longest block", `block at most ${MAX_TASK_MS}`],
    lines,
  );
}
