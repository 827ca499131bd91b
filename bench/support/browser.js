import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import { findChromium } from "../../tests/browser/support/chromium.js";
import { DIST, startHost } from "../../tests/browser/support/host.js";
import { options } from "./options.js";
import { runProfiled } from "./profile.js";

/** These flags uncap the frame rate, so frame time equals rendering cost. */
export const FLAGS = ["--disable-frame-rate-limit", "--disable-gpu-vsync"];
export const VIEWPORT = { width: 1366, height: 768 };
export const APP_NAME = "MSE Lab";

const BENCH_DIRECTORY = resolve(import.meta.dirname, "..");

/** MSE Lab or a peer, open in a browser context of its own. */
class Tab {
  constructor(name, page) {
    this.name = name;
    this.page = page;
  }

  /** Calls a function that a module of bench/page exports, in the page. */
  callInPage(module, name, ...args) {
    const callExport = async ([module, name, args]) => (await import(`/bench/page/${module}.js`))[name](...args);
    return this.page.evaluate(callExport, [module, name, args]);
  }

  /** Like `callInPage`, but with --profile the call is recorded in the profile of `scenario`. */
  callProfiled(scenario, ...callArgs) {
    const runCall = () => this.callInPage(...callArgs);
    return options.profile && this.name === APP_NAME ? runProfiled(this.page, scenario, runCall) : runCall();
  }

  /** Stages a file in the page for `selectStagedFile`, so that the driver's transfer is not timed. */
  async stageFile(path) {
    const input = await this.page.evaluateHandle(() => (window.probe.stagedInput = Object.assign(document.createElement("input"), { type: "file" })));
    await input.setInputFiles(path);
  }

  /** Imports `file` as `scenario`. Returns the time until its final paint, in ms. */
  async openFile(file, scenario, isDropped = false) {
    await this.stageFile(file.path);
    return this.callProfiled(scenario, "rendering", "timeImport", file.rowCount, isDropped);
  }

  /** Imports `file` without profiling, and shows the red line. */
  async prepareFile(file) {
    await this.stageFile(file.path);
    await this.callInPage("rendering", "timeImport", file.rowCount);
    await this.showRedLine();
  }

  async showRedLine() {
    if (this.name === APP_NAME) await this.callInPage("gestures", "startManualFit");
    await this.waitForBackgroundWork();
  }

  /** Waits for the autosave and off-screen redraws, which would distort the next measurement. */
  async waitForBackgroundWork() {
    if (this.name === APP_NAME) await this.callInPage("waiting", "waitForBackgroundWork");
  }

  getPlotSize() {
    return this.page.locator(".plot-surface").boundingBox();
  }

  async saveScreenshot(scenario) {
    if (!options.screenshots) return;
    await this.page.screenshot({ path: join(options.screenshots, `${scenario} ${this.name}.png`.replace(/[^\w.]+/g, "-")) });
  }

  close() {
    return this.page.context().close();
  }
}

class Bench {
  constructor(browser, origin) {
    this.browser = browser;
    this.origin = origin;
  }

  async newPage() {
    const page = await this.browser.newPage({ viewport: VIEWPORT, serviceWorkers: "block" });
    await page.addInitScript({ path: join(BENCH_DIRECTORY, "page/probe.js") });
    return page;
  }

  async #openTab(name, path) {
    const page = await this.newPage();
    await page.goto(this.origin + path);
    await page.locator("#red-mse").waitFor({ state: "attached" });
    return new Tab(name, page);
  }

  openApp(fragment = "") {
    return this.#openTab(APP_NAME, `/${fragment}`);
  }

  openPeer(name, { width, height }) {
    return this.#openTab(name, `/bench/peers/index.html?${new URLSearchParams({ name, width, height })}`);
  }

  async #listProcesses() {
    this.session ??= await this.browser.newBrowserCDPSession();
    return (await this.session.send("SystemInfo.getProcessInfo")).processInfo;
  }

  /** Bytes in all of the browser's processes, with shared pages counted once. Linux only. */
  async getTotalMemory() {
    if (process.platform !== "linux") return NaN;
    const processes = await this.#listProcesses().catch(() => []);
    const sizes = processes.map(({ id }) => readFileSync(`/proc/${id}/smaps_rollup`, "utf8").match(/Pss:\s*(\d+)/)?.[1] ?? 0);
    return sizes.reduce((total, size) => total + 1024 * size, 0);
  }

  /** Current and peak resident bytes of the largest renderer, including its workers. Linux only. */
  async getProcessMemory() {
    if (process.platform !== "linux") return {};
    const statuses = (await this.#listProcesses()).filter(({ type }) => type === "renderer").map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
    const getMaxBytes = (field) => 1024 * Math.max(...statuses.map((status) => status.match(`${field}:\\s*(\\d+)`)?.[1] ?? 0));
    return { resident: getMaxBytes("VmRSS"), peak: getMaxBytes("VmHWM") };
  }
}

/** Runs `task` with a new browser and a loopback server for the app and the peers. */
export async function withBrowser(task) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const host = await startHost({ "/bench/": BENCH_DIRECTORY, "/": DIST });
  try {
    return await task(new Bench(browser, host.origin));
  } finally {
    await browser.close();
    host.stop();
  }
}
