import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { median, sum } from "d3-array";
import { DIST, startHost } from "../../tests/browser/support/host.js";
import { createExercise } from "../../tests/browser/support/saving.js";
import { APP_NAME, withBrowser } from "../support/browser.js";
import { options } from "../support/options.js";
import { checkUpperBound, formatNumber, printTable } from "../support/report.js";

const NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 0.75e6 / 8 };
const MAX_TIME_RATIO = 1.15;
const MAX_KILOBYTES = 450;

/** Copies both pages to a temporary directory and writes a `.gz` beside each file. Returns the directory. */
function createCompressedSite() {
  const siteDirectory = mkdtempSync(join(tmpdir(), "mse-lab-site-"));
  cpSync(DIST, siteDirectory, { recursive: true });
  for (const file of ["peers/visit.html", "node_modules/echarts/dist/echarts.min.js"]) {
    cpSync(resolve(import.meta.dirname, "..", file), join(siteDirectory, "peer", file.split("/").pop()));
  }
  for (const entry of readdirSync(siteDirectory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    const path = join(entry.parentPath, entry.name);
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
  }
  return siteDirectory;
}

/** Init script. `window.firstPlot` resolves when a slider, an MSE and a painted canvas are present. */
function watchForPlot() {
  const isReady = () =>
    document.querySelector("[type=range]") &&
    document.getElementById("red-mse")?.value &&
    [...document.querySelectorAll("canvas")].some((canvas) => window.probe.paintCounts.has(canvas));
  window.firstPlot = new Promise((resolve) => {
    const reportTiming = () => {
      const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
      resolve({ time: performance.now(), sizes: files.map((file) => file.encodedBodySize) });
    };
    const pollReadiness = () => (isReady() ? requestAnimationFrame(() => setTimeout(reportTiming)) : setTimeout(pollReadiness, 5));
    pollReadiness();
  });
}

async function measureFirstVisit(bench, url) {
  const page = await bench.newPage();
  await page.addInitScript(watchForPlot);
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", NETWORK);
  await page.goto(url, { waitUntil: "commit" });
  const firstPlot = await page.evaluate(() => window.firstPlot);
  await page.context().close();
  return firstPlot;
}

/** Returns the fragment of a student's link to an exercise on the first preset. */
async function createExerciseFragment(bench) {
  const tab = await bench.openApp();
  const { link } = await createExercise(tab.page, { title: "Six points" });
  await tab.close();
  return new URL(link).hash;
}

export async function runVisitBenchmark() {
  const [roundCount, siteDirectory] = [options.rounds ?? 5, createCompressedSite()];
  const host = await startHost({ "/": siteDirectory });
  const visits = {};
  await withBrowser(async (bench) => {
    const pages = { [APP_NAME]: "/", "an exercise's link": `/${await createExerciseFragment(bench)}`, ECharts: "/peer/visit.html" };
    for (let round = 0; round < roundCount; round++) {
      for (const [name, path] of Object.entries(pages)) (visits[name] ??= []).push(await measureFirstVisit(bench, host.origin + path));
    }
  }).finally(() => {
    host.stop();
    rmSync(siteDirectory, { recursive: true });
  });
  const getMedianTime = (name) => median(visits[name], (visit) => visit.time);
  const formatRow = (name) => {
    const [{ sizes }] = visits[name];
    const [ratio, kilobytes] = [getMedianTime(name) / getMedianTime("ECharts"), sum(sizes) / 1000];
    const checks = name === APP_NAME ? [checkUpperBound(ratio, MAX_TIME_RATIO), checkUpperBound(kilobytes, MAX_KILOBYTES)] : ["", ""];
    return [name, formatNumber(getMedianTime(name)), formatNumber(sizes.length), formatNumber(kilobytes), formatNumber(ratio, "×"), ...checks];
  };
  printTable(
    "A first visit, up to a plot that can be dragged",
    `The median of ${roundCount} visits, taken in turn, at 1.6 Mbit/s with 150 ms of latency, over HTTP/1.1. Files are gzipped at level 9.`,
    ["page", "ms", "files", "KB", "÷ ECharts", `at most ${MAX_TIME_RATIO}×`, `at most ${MAX_KILOBYTES} KB`],
    Object.keys(visits).map(formatRow),
  );
}
