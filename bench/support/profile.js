import { sum } from "d3-array";
import { formatNumber, printTable } from "./report.js";

const SAMPLE_MICROSECONDS = 200;
const MAX_LISTED_FUNCTIONS = 25;

/** For each scenario, each function's self time in ms. */
const profiles = new Map();

function addProfile(scenario, { nodes, samples, timeDeltas }) {
  const times = profiles.get(scenario) ?? new Map();
  const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || "(anonymous)"]));
  samples.forEach((id, index) => times.set(names.get(id), (times.get(names.get(id)) ?? 0) + timeDeltas[index] / 1000));
  times.delete("(idle)");
  profiles.set(scenario, times);
}

export async function runProfiled(page, scenario, task) {
  const session = await page.context().newCDPSession(page);
  await session.send("Profiler.enable");
  await session.send("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
  await session.send("Profiler.start");
  try {
    return await task();
  } finally {
    addProfile(scenario, (await session.send("Profiler.stop")).profile);
    await session.detach();
  }
}

/** Prints the profiles taken since the last call. */
export function printProfiles() {
  for (const [scenario, times] of profiles) {
    const total = sum(times.values());
    const topFunctions = [...times].sort((a, b) => b[1] - a[1]).slice(0, MAX_LISTED_FUNCTIONS);
    printTable(
      `Profile: ${scenario}`,
      "Self time on the main thread. `(program)` is the browser's own work, such as layout and paint. " +
        "Rust functions have names only in a build that keeps them.",
      ["ms", "share", "function"],
      topFunctions.map(([name, time]) => [formatNumber(time), formatNumber((100 * time) / total, "%"), `\`${name.slice(0, 160)}\``]),
    );
  }
  profiles.clear();
}
