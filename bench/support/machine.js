import { readFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { FLAGS, VIEWPORT, withBrowser } from "./browser.js";
import { formatNumber } from "./report.js";

const PEERS = { ECharts: "echarts", "Papa Parse": "papaparse", SheetJS: "xlsx" };

function getPackageVersion(name) {
  return JSON.parse(readFileSync(new URL(`../node_modules/${name}/package.json`, import.meta.url))).version;
}

export async function printMachine() {
  const chromium = await withBrowser(({ browser }) => browser.version());
  const peers = Object.entries(PEERS).map(([title, name]) => `${title} ${getPackageVersion(name)}`);
  console.log(`# Benchmark

- Machine: ${cpus()[0].model}, ${availableParallelism()} cores, ${formatNumber(totalmem() / 1e9)} GB, ${type()} ${machine()}
- Browser: headless Chromium ${chromium} at ${VIEWPORT.width} × ${VIEWPORT.height}, with \`${FLAGS.join(" ")}\`
- Peers: ${peers.join(", ")}
`);
}
