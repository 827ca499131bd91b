import { readFileSync } from "node:fs";
import { expectInitialView, getRedSlopeSlider } from "./support/app.js";
import {
  blockStorage, enterText, expectAccessible, expectExactMetric, expectRecordCount, getButton, getDataSetSelect, getShareLink, getTextbox,
  navigateToView, openApp, openGeneratedCsv, readStore, typePoint,
} from "./support/saving.js";
import { expect, test } from "./support/test.js";

async function listUserDocuments(page) {
  const options = await getDataSetSelect(page).getByRole("option").allTextContents();
  return options.slice(options.indexOf("New random points") + 1, -1);
}

const expectUserDocuments = (page, titles) => expect.poll(() => listUserDocuments(page)).toEqual(titles);
const selectDataSet = (page, label) => getDataSetSelect(page).selectOption({ label });

async function openInNewContext({ browser, guard }, url) {
  const page = await guard.watchContext(await browser.newContext()).newPage();
  await page.goto(url);
  return page;
}

test("each view keeps its state, through links, Back, Forward and a reload", async ({ page }) => {
  await openApp(page);
  await getRedSlopeSlider(page).fill("2");
  await navigateToView(page, "Score");
  await expectExactMetric(page, "score-mse", 270000000);
  await expect(getRedSlopeSlider(page)).toHaveCount(0);
  await expect(page).toHaveTitle(/^Five houses · Score · MSE Lab/);
  await page.goBack();
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
  await page.goForward();
  await expect(page.getByRole("link", { name: "Score", exact: true })).toHaveAttribute("aria-current", "page");
  await navigateToView(page, "Learn");
  await expect(page).toHaveTitle(/^Learn · MSE Lab/);
  await page.reload();
  await navigateToView(page, "Fit");
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
});

test("a drag is one undo step, by button or by key", async ({ page }) => {
  await openApp(page);
  await expect(getButton(page, "Undo")).toBeDisabled();
  const { x, y, width, height } = await getRedSlopeSlider(page).boundingBox();
  await page.mouse.move(x + width * 0.5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.9, y + height / 2, { steps: 12 });
  await page.mouse.up();
  const draggedValue = await getRedSlopeSlider(page).inputValue();
  expect(Number(draggedValue)).toBeGreaterThan(1.5);

  await getButton(page, "Undo").click();
  await expectInitialView(page);
  await expect(getButton(page, "Undo")).toBeDisabled();
  await getButton(page, "Redo").click();
  await expect(getRedSlopeSlider(page)).toHaveValue(draggedValue);
  for (const redo of ["Control+y", "Control+Shift+z"]) {
    await page.keyboard.press("Control+z");
    await expectInitialView(page);
    await page.keyboard.press(redo);
    await expect(getRedSlopeSlider(page)).toHaveValue(draggedValue);
  }
});

test("the undo key does not change the document while a field holds a draft", async ({ page }) => {
  await openApp(page);
  await getRedSlopeSlider(page).fill("2");
  await getTextbox(page, "Green slope value").pressSequentially("x");
  await page.keyboard.press("Control+z");
  await expect(getTextbox(page, "Green slope value")).toHaveValue("1");
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
});

test("a reload straight after a change loses nothing, and makes no second record", async ({ page }) => {
  await openApp(page);
  // Simulates Safari's `replaceState` rate limit, so the URL stays stale regardless of test timing.
  await page.evaluate(() => {
    history.replaceState = () => {
      throw new DOMException("Too many calls", "SecurityError");
    };
  });
  await typePoint(page, "3", "4");
  await page.reload();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("4");
  await enterText(page, "y, row 1", "5");
  await page.reload();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("5");
  await openApp(page);
  await expectUserDocuments(page, ["Typed data"]);
  await selectDataSet(page, "Typed data");
  await expect(getTextbox(page, "y, row 1")).toHaveValue("5");
});

test("50,000 rows survive a reload, and are shared as a file", async ({ page, browser, guard }) => {
  await openApp(page);
  await openGeneratedCsv(page, "big.csv", 50_000);
  await enterText(page, "y, row 2", "77");
  await expect(page).toHaveURL(/#fit\/saved\//);
  await expectRecordCount(page, 1);
  await getButton(page, "Fit it by hand").click();
  await enterText(page, "Red intercept value", "2.5");
  const mse = await page.locator("#red-mse").getAttribute("value");
  await page.reload();
  await expectExactMetric(page, "red-mse", mse);
  await expectExactMetric(page, "point-count", 50_000);

  await getButton(page, "Share").click();
  await expect(page.getByText("too big for a link")).toBeVisible();
  const downloadPromise = page.waitForEvent("download");
  await getButton(page, "Save as a file").click();
  const download = await downloadPromise;
  expect(download.suggestedFilename()).toMatch(/^big.*\.mselab$/);
  const buffer = readFileSync(await download.path());
  expect(buffer.includes("private note")).toBe(false);

  const otherPage = await openInNewContext({ browser, guard }, page.url());
  await expect(otherPage.getByRole("alert")).toContainText("not in this browser’s storage");
  await navigateToView(otherPage, "Score");
  await expectExactMetric(otherPage, "score-mse", 270000000);
  await otherPage.getByLabel("Open file").setInputFiles({ name: "big.mselab", mimeType: "application/octet-stream", buffer });
  await expectExactMetric(otherPage, "red-mse", mse);
});

test("Share copies a link that opens the same work in a new profile", async ({ page, context, browser, guard }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openApp(page);
  await openGeneratedCsv(page, "class.csv", 20);
  await getButton(page, "Fit it by hand").click();
  await enterText(page, "Red slope value", "0.123456789");
  await getButton(page, "Share").click();
  await expect(page.getByText("Link copied.")).toBeVisible();
  await expect(page.getByText("20 rows of 2 columns")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(Buffer.from(link.split("#fit/2.")[1], "base64url").includes("private note")).toBe(false);

  const otherPage = await openInNewContext({ browser, guard }, link);
  await expectExactMetric(otherPage, "red-mse", await page.locator("#red-mse").getAttribute("value"));
  await expect(getButton(otherPage, "Undo")).toBeDisabled();
  await expectRecordCount(otherPage, 0);
});

test("a pasted link opens, and Back returns to the work before it", async ({ page }) => {
  await openApp(page);
  const sixPointsLink = await getShareLink(page);
  await typePoint(page, "3", "4");
  await page.goto(sixPointsLink);
  await expectInitialView(page);
  await page.goBack();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("4");
});

for (const rowCount of [20, 50_000]) {
  test(`two tabs that both change ${rowCount} rows keep both versions, and say so`, async ({ page, context }) => {
    await openApp(page);
    await openGeneratedCsv(page, "mine.csv", rowCount);
    await expectRecordCount(page, 1);

    // Like a duplicated tab, it starts with a copy of sessionStorage.
    const pagePromise = context.waitForEvent("page");
    await page.evaluate(() => void open(location.href));
    const secondPage = await pagePromise;
    const before = await readStore(page, "heads");
    await enterText(secondPage, "y, row 1", "99");
    await expect.poll(() => readStore(page, "heads")).not.toEqual(before);
    await expectRecordCount(page, 1);
    await enterText(page, "y, row 1", "55");
    await expect(page.getByText("also changed in another tab")).toBeVisible();
    await expectRecordCount(page, 2);
    await Promise.all([page.reload(), secondPage.reload()]);
    await expect(getTextbox(page, "y, row 1")).toHaveValue("55");
    await expect(getTextbox(secondPage, "y, row 1")).toHaveValue("99");
  });
}

for (const [kind, corruptLink, message] of [
  ["cut off", (link) => link.slice(0, -20), "cut off"],
  ["newer", (link) => link.replace("#fit/2.", "#fit/3."), "newer version"],
  ["oversized", (link) => link + "A".repeat(1_000_000), "too long"],
  ["foreign", (link) => link.replace("#fit", "#what"), "damaged"],
]) {
  test(`a link that is ${kind} is rejected, and the work stays`, async ({ page }) => {
    await openApp(page);
    await getRedSlopeSlider(page).fill("2");
    await page.goto(corruptLink(await getShareLink(page)));
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(getRedSlopeSlider(page)).toHaveValue("2");
    await page.reload();
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(getRedSlopeSlider(page)).toBeVisible();
  });
}

test("user documents are listed with distinct titles", async ({ page }) => {
  await openApp(page);
  await typePoint(page, "1", "2");
  await typePoint(page, "3", "4");
  await selectDataSet(page, "Planets");
  await expectRecordCount(page, 2);
  await openApp(page);
  await expectUserDocuments(page, ["Typed data #2", "Typed data #1"]);
  await selectDataSet(page, "Typed data #1");
  await expect(getTextbox(page, "y, row 1")).toHaveValue("2");
});

function fillStorage() {
  IDBObjectStore.prototype.put = () => {
    throw new DOMException("No room", "QuotaExceededError");
  };
}

for (const [script, message] of [
  [blockStorage, "blocks storage"],
  [fillStorage, "storage is full"],
]) {
  test(`“${message}” is shown once, and data stays in memory`, async ({ page }) => {
    await page.addInitScript(script);
    await openApp(page);
    await getRedSlopeSlider(page).fill("2");
    await expect(page).toHaveURL(/#fit\/./);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await typePoint(page, "3", "4");
    await expect(page.getByRole("alert")).toContainText(message);
    await getButton(page, "Dismiss").click();

    await openGeneratedCsv(page, "big.csv", 50_000);
    await expectUserDocuments(page, ["big.csv (not saved)", "Typed data (not saved)"]);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await selectDataSet(page, "Typed data (not saved)");
    await expect(getTextbox(page, "y, row 1")).toHaveValue("4");
    await getDataSetSelect(page).selectOption("big.csv (not saved)");
    await expectExactMetric(page, "point-count", 50_000);

    const dialogPromise = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    expect((await dialogPromise).type()).toBe("beforeunload");
  });
}

for (const [width, rowCount] of [[360, 1], [320, 2]]) {
  test.describe(`on a phone ${width} px wide`, () => {
    test.use({ viewport: { width, height: 640 }, hasTouch: true, isMobile: true });

    test("the header has full-size targets in as few rows as fit, and Share fits", async ({ page }) => {
      await openApp(page);
      const boxes = await page
        .locator(".masthead :is(a, button, summary):visible")
        .evaluateAll((targets) => targets.map((target) => target.getBoundingClientRect().toJSON()));
      expect(boxes).toHaveLength(6);
      expect(boxes.filter(({ width, height, top }) => width < 44 || height < 44 || top > 44 * (rowCount - 1) + 10)).toEqual([]);
      await getButton(page, "More").tap();
      await getButton(page, "Share").click();
      await expect(getTextbox(page, "Embed code")).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      await expectAccessible(page);
    });
  });
}
