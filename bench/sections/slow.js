import { median } from "d3-array";
import { withBrowser } from "../support/browser.js";
import { getDataFile } from "../support/data.js";
import { filterSelected, options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const SLOWDOWN = 6;
const MAX_BASELINE_RATIO = 2;
const BASELINE_LABEL = "The floor, to compare";
const ROUND_MS = 1_000;

/** For each scenario: its tab, the call that sets it up, and the call that drags. */
async function createScenarios(bench) {
  const [fitTab, learnTab] = [await bench.openApp(), await bench.openApp()];
  const baselineTab = await bench.openPeer("floor", await fitTab.getPlotSize());
  await baselineTab.prepareFile(getDataFile(6));
  await learnTab.callInPage("lesson", "openLesson");
  const [optionLabels, figures] = [await fitTab.callInPage("controls", "getOptionLabels", "Data set"), await learnTab.callInPage("lesson", "listDraggableFigures")];
  if (figures.length === 0) throw new Error("The lesson has no figure with a slider");
  const presets = optionLabels.filter((name) => !name.startsWith("Type your own"));
  return Object.fromEntries([
    [BASELINE_LABEL, { tab: baselineTab, drag: ["drag", "timeDrag"] }],
    ...presets.map((name) => [name, { tab: fitTab, setUp: ["gestures", "openPreset", name], drag: ["drag", "timeDrag"] }]),
    ...figures.map((name) => [`Lesson: ${name}`, { tab: learnTab, drag: ["lesson", "timeFigureDrag", name] }]),
  ]);
}

async function measureFps(name, { tab, setUp, drag }, roundCount) {
  if (setUp) await tab.callInPage(...setUp);
  const session = await tab.page.context().newCDPSession(tab.page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  const frameTimes = [];
  for (let round = 0; round < roundCount; round++) frameTimes.push(await tab.callProfiled(name, ...drag, ROUND_MS));
  // CPU throttling saturates a core even while the page is idle.
  await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  await session.detach();
  return 1000 / median(frameTimes);
}

export async function runThrottledBenchmark() {
  const [roundCount, table] = [options.rounds ?? 3, []];
  await withBrowser(async (bench) => {
    const scenarios = await createScenarios(bench);
    const baselineFps = await measureFps(BASELINE_LABEL, scenarios[BASELINE_LABEL], roundCount);
    table.push([BASELINE_LABEL, formatNumber(baselineFps), "", ""]);
    for (const name of filterSelected(Object.keys(scenarios)).filter((name) => name !== BASELINE_LABEL)) {
      const rate = await measureFps(name, scenarios[name], roundCount);
      table.push([name, formatNumber(rate), formatNumber(baselineFps / rate, "×"), checkUpperBound(baselineFps / rate, MAX_BASELINE_RATIO)]);
    }
  });
  printTable(
    `Slider drags with the CPU slowed ${SLOWDOWN}×`,
    `The median of ${roundCount} drags of ${ROUND_MS} ms. Chromium slows the page's main thread only. In the lesson, each figure's first slider is dragged.`,
    ["where", "frames a second", "frame ÷ floor", `at most ${MAX_BASELINE_RATIO}×`],
    table,
  );
}
