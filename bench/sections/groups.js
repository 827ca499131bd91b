import { max, median } from "d3-array";
import { withBrowser } from "../support/browser.js";
import { getDataFile, GROUP_NAMES } from "../support/data.js";
import { options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const MAX_RATIO = 2;
const MAX_TASK_MS = 100;

/** Returns the measurements of each step, in a new tab. */
async function measureRound(bench, file) {
  const tab = await bench.openApp();
  await tab.stageFile(file.path);
  const open = await tab.callProfiled("open", "groups", "measureImport", file.rowCount);
  const redraw = await tab.callProfiled("redraw", "groups", "measureRedraw");
  const group = await tab.callProfiled("group", "groups", "measureGrouping", "site", GROUP_NAMES.length);
  await tab.saveScreenshot(`groups ${file.rowCount}`);
  const groupedRedraw = await tab.callProfiled("grouped redraw", "groups", "measureRedraw");
  await tab.close();
  return { open, redraw, group, groupedRedraw };
}

export async function runGroupsBenchmark() {
  const [roundCount, rowCount] = [options.rounds ?? 3, options.sizes?.[0] ?? 1_000_000];
  const [file, rounds] = [getDataFile(rowCount, { shape: "grouped" }), []];
  await withBrowser(async (bench) => {
    for (let round = 0; round < roundCount; round++) rounds.push(await measureRound(bench, file));
  });
  const getMedianMs = (steps) => median(rounds, (round) => steps.reduce((total, step) => total + round[step].time, 0));
  const formatRow = (name, ungroupedSteps, groupedSteps) => {
    const [ungroupedMs, groupedMs] = [ungroupedSteps, groupedSteps].map(getMedianMs);
    const longestTaskMs = max(rounds, (round) => max(groupedSteps, (step) => round[step].longestTaskMs));
    const ratio = groupedMs / ungroupedMs;
    const longestTask = longestTaskMs === 0 ? "under 50" : formatNumber(longestTaskMs);
    return [name, formatNumber(ungroupedMs), formatNumber(groupedMs), formatNumber(ratio, "×"), checkUpperBound(ratio, MAX_RATIO), longestTask, checkUpperBound(longestTaskMs, MAX_TASK_MS)];
  };
  printTable(
    `${formatNumber(rowCount)} rows in ${GROUP_NAMES.length} groups, in ms`,
    `The median of ${roundCount} rounds on one file, whose groups are interleaved. The grouped opening includes the ungrouped one, and then Group by until every line is fitted and drawn. The longest block is the worst of all rounds.`,
    ["task", "ungrouped", "grouped", "ratio", `at most ${MAX_RATIO}×`, "longest block", `at most ${MAX_TASK_MS}`],
    [formatRow("open, fit a line and draw", ["open"], ["open", "group"]), formatRow("redraw after a zoom", ["redraw"], ["groupedRedraw"])],
  );
}
