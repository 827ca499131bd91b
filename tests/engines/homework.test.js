// End-to-end homework workflow. Each test depends on the state left by the previous one.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { By, Key } from "selenium-webdriver";
import { DIST, startHost } from "../browser/support/host.js";
import { ENGINES } from "./browsers.js";
import { Page } from "./page.js";

const WORKBOOK = resolve(import.meta.dirname, "../import/files/class.xlsx");
/** Arm span against height, for the four pupils in it who were measured. */
const SURVEY = { points: 4, slope: 1.08125 };
const PENDULUM = { g: 9.8016681584, mse: 7.745690435e-5 };

for (const [engine, startDriver] of Object.entries(ENGINES)) {
  describe(engine, () => {
    const directory = mkdtempSync(join(tmpdir(), "mse-lab-"));
    /** The two hosts have different origins, so they share no storage. */
    let hosts, page;

    /** Opens the displayed share link on `host`. Returns the previous URL. */
    async function openShareLinkOnHost(host) {
      const link = await (await page.findControl("input, textarea", "Link")).getProperty("value");
      const url = await page.driver.getCurrentUrl();
      await page.driver.get(link.replace(new URL(link).origin, host.origin));
      return url;
    }

    before(async () => {
      hosts = [await startHost({ "/": DIST }), await startHost({ "/": DIST })];
      page = await Page.start(startDriver);
      await page.driver.get(hosts[0].origin);
    });

    after(async () => {
      for (const host of hosts) host.stop();
      rmSync(directory, { recursive: true });
      await page?.driver.quit();
    });

    it("opens a workbook", async () => {
      await page.openFile(WORKBOOK);
      await page.waitForMetric("point-count", SURVEY.points);
      await page.waitForMetric("best-slope", SURVEY.slope);
    });

    it("fits a formula", async () => {
      await page.selectOption("Data set", "Pendulum");
      await page.selectOption("Model", "Your own");
      await page.enterText("Formula", `2pi sqrt(x/g)${Key.ENTER}`);
      await page.waitForMetric("best-g", PENDULUM.g, 1e-7);
    });

    it("restores the fit after a reload", async () => {
      await page.reload();
      await page.waitForMetric("best-g", PENDULUM.g, 1e-7);
    });

    it("exports images and the arithmetic", async () => {
      const [png, svg, csv] = [
        await page.captureDownload("Export", "Picture as PNG"),
        await page.captureDownload("Export", "Picture as SVG"),
        await page.captureDownload("Export", "Arithmetic as CSV"),
      ];
      assert.equal(png.toString("latin1", 1, 4), "PNG");
      assert.ok(png.length > 20_000, "expected a non-blank PNG of over 20,000 bytes");
      assert.match(svg.toString(), /<svg[^]*9\.80/);
      const mse = Number(csv.toString().match(/^MSE,+([^,]+)/m)[1]);
      assert.ok(Math.abs(mse - PENDULUM.mse) < 1e-13, `the MSE is ${mse}`);
      writeFileSync(join(directory, "arithmetic.xlsx"), await page.captureDownload("Export", "Arithmetic as xlsx"));
    });

    it("follows a link", async () => {
      await page.clickButtons("Share");
      await openShareLinkOnHost(hosts[1]);
      await page.waitForMetric("best-g", PENDULUM.g, 1e-7);
    });

    it("reads its own xlsx", async () => {
      const pointCount = await page.getMetric("point-count");
      await page.openFile(join(directory, "arithmetic.xlsx"));
      await page.findControl("button", "How it was read");
      await page.waitForMetric("point-count", pointCount);
    });

    it("copies a line's code, which the teacher pastes and collects", async () => {
      await page.selectOption("Data set", "Six points");
      await page.clickButtons("Class", "Set an exercise");
      await page.waitUntil("the exercise to be saved", async () => (await page.driver.getCurrentUrl()).includes("/2."));
      const teacherUrl = await openShareLinkOnHost(hosts[0]);
      await page.enterText("Red slope value", `2${Key.ENTER}`);
      await page.enterText("Red intercept value", `0${Key.ENTER}`);
      await page.clickButtons("Hand in");
      await page.enterText("Your name", "Ada");
      const getSubmissionText = () => page.driver.executeScript(() => document.getElementById("hand-in")?.textContent.match(/^\[Ada\].*/)?.[0]);
      const submission = await page.waitUntil("the text to hand in", getSubmissionText);
      await page.clickButtons("Hand in");
      await page.waitForText("Your answer is copied.");

      await page.driver.get(teacherUrl);
      await page.clickButtons("Class", "Collect answers");
      await page.enterText("Answers", Key.chord(Key.CONTROL, "v"));
      const field = await page.findControl("textarea", "Answers");
      await page.waitUntil("the pasted code", async () => (await field.getProperty("value")) === submission);
      await page.clickButtons("Add answers", "Scores");
      await page.waitForMetric("class-mse", 30 / 6);
    });

    it("copies a code from a sandboxed frame with no clipboard permission", async () => {
      await page.clickButtons("Back to Fit");
      await page.selectOption("Data set", "Hubble");
      await page.clickButtons("Class", "Set an exercise");
      const embedCode = await (await page.findControl("input", "Embed code")).getProperty("value");
      const frame = embedCode.replace('allow="clipboard-write"', 'sandbox="allow-scripts allow-same-origin"');
      writeFileSync(join(directory, "index.html"), `<!doctype html><input type="text" aria-label="Reply">${frame}`);
      hosts.push(await startHost({ "/": directory }));
      await page.driver.get(hosts.at(-1).origin);
      await page.driver.switchTo().frame(0);
      const findInFrame = (selector) => page.waitUntil(selector, async () => (await page.driver.findElements(By.css(selector)))[0]);
      await (await findInFrame(".hand-in button")).click();
      await (await findInFrame(".hand-in input")).sendKeys("Ben");
      await page.waitForText("[Ben]");
      await (await findInFrame(".hand-in button")).click();
      await page.waitForText("Your answer is copied.");
      const submission = await (await findInFrame("#hand-in")).getProperty("textContent");
      await page.driver.switchTo().defaultContent();
      const field = await page.findControl("input", "Reply");
      await field.click();
      await field.sendKeys(Key.chord(Key.CONTROL, "v"));
      await page.waitUntil("the pasted code", async () => (await field.getProperty("value")) === submission);
    });
  });
}
