import { withBrowser } from "../support/browser.js";
import { options } from "../support/options.js";
import { formatNumber, printTable } from "../support/report.js";

const PRESET = "Penguins";

async function runExercise(bench, count) {
  const teacher = await bench.openApp();
  await teacher.callInPage("gestures", "openPreset", PRESET);
  const student = await bench.openApp(new URL(await teacher.callInPage("class", "createExercise")).hash);
  const submissions = await student.callInPage("class", "generateSubmissions", count);
  await student.close();
  const results = await teacher.callProfiled(`${count} answers`, "class", "measureCollection", submissions, count);
  await teacher.saveScreenshot(`${count} answers`);
  await teacher.close();
  return results;
}

export async function runClassBenchmark() {
  const [sizes, results] = [options.sizes ?? [30, 1_000], []];
  await withBrowser(async (bench) => {
    for (const count of sizes) results.push(await runExercise(bench, count));
  });
  const formatCells = ({ time, longestTaskMs }) => [formatNumber(time), longestTaskMs === 0 ? "under 50" : formatNumber(longestTaskMs)];
  printTable(
    "Collecting a class's answers, in ms",
    `One run at each size, on ${PRESET}. The time to the result on screen, and the longest task on the main thread.`,
    ["", ...sizes.flatMap((count) => [`${formatNumber(count)} answers: time`, "longest block"])],
    Object.keys(results[0]).map((name) => [name, ...results.flatMap((result) => formatCells(result[name]))]),
  );
}
