// Smoke tests of fitting and offline use, in the engines that the Playwright tests don't cover.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { Origin } from "selenium-webdriver";
import { DIST, startHost } from "../browser/support/host.js";
import { buildRelease, checkForUpdate, readReleaseId } from "../browser/support/releases.js";
import { ENGINES } from "./browsers.js";
import { Page } from "./page.js";

const SIX_POINTS = [[1, 2], [2, 3], [3, 6], [4, 4], [5, 8], [6, 9]];

for (const [engine, startDriver] of Object.entries(ENGINES)) {
  describe(engine, () => {
    const directories = { "/lab/": DIST };
    let host, page, driver;

    // `executeScript` rejects if the page reloads while it runs.
    const getReleaseId = () => driver.executeScript(() => document.querySelector('meta[name="release"]').content).catch(() => null);
    const getPlotDataUrl = () => driver.executeScript(() => document.querySelector("canvas").toDataURL());

    before(async () => {
      host = await startHost(directories);
      page = await Page.start(startDriver);
      driver = page.driver;
    });

    after(async () => {
      host.stop();
      await driver?.quit();
    });

    it("loads", async () => {
      await driver.get(`${host.origin}/lab/`);
      await page.waitForMetric("red-mse", 1.125);
    });

    it("follows a slider during the drag", async () => {
      const slider = await page.findControl("input[type=range]", "Red slope");
      await driver.actions().move({ origin: slider }).press().move({ origin: Origin.POINTER, x: 40, y: 0 }).perform();
      const slope = Number(await slider.getProperty("value"));
      assert.notEqual(slope, 1.5);
      await page.waitForMetric("red-mse", SIX_POINTS.reduce((sum, [x, y]) => sum + (y - slope * x) ** 2, 0) / SIX_POINTS.length);
      await driver.actions().release().perform();
    });

    it("redraws on a log scale with the same score", async () => {
      const [linearDataUrl, mse] = [await getPlotDataUrl(), await page.getMetric("red-mse")];
      const toggle = await page.findControl("input[type=checkbox]", "Log scale");
      await driver.actions().click(toggle).perform();
      await page.waitUntil("the plot to change", async () => (await getPlotDataUrl()) !== linearDataUrl);
      assert.equal(await page.getMetric("red-mse"), mse);
    });

    it("opens a file", async () => {
      await page.openFile(resolve(import.meta.dirname, "three-points.csv"));
      await page.waitForMetric("point-count", 3);
    });

    it("reloads into a new release with the server stopped, and keeps the work", async (test) => {
      await page.waitUntil("the service worker", () => driver.executeScript(() => navigator.serviceWorker.controller?.state === "activated"));
      const mse = await page.getMetric("best-mse");
      const nextDirectory = buildRelease(mkdtempSync(join(tmpdir(), "mse-lab-")), "// changed");
      test.after(() => rmSync(nextDirectory, { recursive: true }));
      directories["/lab/"] = nextDirectory;
      assert.equal(await driver.executeScript(checkForUpdate), "activated");
      // Waits for the debounced autosave.
      await driver.sleep(2000);
      host.stop();

      await page.reload();
      await page.waitUntil("the new release", async () => (await getReleaseId()) === readReleaseId(nextDirectory));
      await page.waitForMetric("point-count", 3);
      await page.waitForMetric("best-mse", mse);
    });

    it("searches for a curve with the server stopped", async () => {
      await page.selectOption("Data set", "Cooling");
      await page.waitForMetric("best-mse", 0.0183535984);
    });
  });
}
