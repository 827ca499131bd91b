import { chromium } from "@playwright/test";
import { addAnswers, getRankingRows, openInNewContext, submitLine } from "./support/answers.js";
import { clickMenuItem, expectMetric, getCheckbox, getMetric } from "./support/fit.js";
import {
  createExercise, enterText, expectAccessible, expectRecordCount, getButton, getTextbox, navigateToView, openApp, openGeneratedCsv,
  openMyWork, readStore, reopenTab,
} from "./support/saving.js";
import { expect, test } from "./support/test.js";

/** Sets an exercise that keeps back 3 of 12 points, and collects three answers. Returns its link. */
async function collectThreeAnswers(page, fixtures) {
  await openGeneratedCsv(page, "springs.csv", 12);
  const { link } = await createExercise(page, { title: "Springs", holdOut: "Every fourth row" });
  const student = await openInNewContext(fixtures, link);
  const codes = [];
  for (const [slope, name] of ["Ada", "Ben", "Cy"].entries()) codes.push(await submitLine(student, name, slope, 4));
  await clickMenuItem(page, "Class", "Collect answers");
  await addAnswers(page, codes.join("\n"));
  await expectMetric(page, "answer-count", 3);
  return link;
}

async function readFinalRanking(page) {
  await getButton(page, "Kept-back points").click();
  await getCheckbox(page, "Names").check();
  await expect(getRankingRows(page).locator("bdi")).toHaveCount(3);
  return getRankingRows(page).allTextContents();
}

async function captureDownload(page, click) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

test("answers and kept-back points survive a restart of the browser process", async ({ browser, guard, baseURL, launchOptions }) => {
  const launchBrowser = async () =>
    guard.watchContext(await chromium.launchPersistentContext(test.info().outputPath("profile"), { ...launchOptions, baseURL }));
  const first = await launchBrowser();
  let bookmark, ranking;
  try {
    const page = await first.newPage();
    await openApp(page);
    await collectThreeAnswers(page, { browser, guard });
    ranking = await readFinalRanking(page);
    await expectRecordCount(page, 1);
    bookmark = page.url();
  } finally {
    await first.close();
  }
  const second = await launchBrowser();
  try {
    const page = await second.newPage();
    await page.goto(bookmark);
    await expectMetric(page, "answer-count", 3);
    expect(await readFinalRanking(page)).toEqual(ranking);
  } finally {
    await second.close();
  }
});

test("a private backup restores the class where its bookmark finds nothing", async ({ page, browser, guard }) => {
  test.slow();
  await page.addInitScript(() => (navigator.storage.persist = async () => (globalThis.persistCount = (globalThis.persistCount ?? 0) + 1)));
  await openApp(page);
  expect(await page.evaluate(() => globalThis.persistCount)).toBeUndefined();
  const link = await collectThreeAnswers(page, { browser, guard });
  expect(await page.evaluate(() => globalThis.persistCount)).toBe(1);
  const ranking = await readFinalRanking(page);
  const path = await captureDownload(page, () => clickMenuItem(page, "Class", "Save a private backup"));
  expect(path).toMatch(/springs-mse-PRIVATE-backup\.mselab$/);
  await expect(page.getByText("is private")).toBeVisible();

  const other = await openInNewContext({ browser, guard }, page.url());
  await expect(other.getByText("is not in this browser’s storage")).toBeVisible();
  await clickMenuItem(other, "Class", "Collect answers");
  await other.getByLabel("Open a backup").setInputFiles({ name: "marks.csv", mimeType: "text/csv", buffer: Buffer.from("x,y\n1,2\n2,3") });
  await expect(other.getByRole("dialog").getByRole("alert")).toContainText("not a backup");
  await other.getByLabel("Open a backup").setInputFiles(path);
  await expect(other.getByText("Opened the private backup")).toBeVisible();
  expect(await readFinalRanking(other)).toEqual(ranking);
  await addAnswers(other, await submitLine(await openInNewContext({ browser, guard }, link), "Di", 1, 1));
  await expectMetric(other, "answer-count", 4);

  const listPage = await reopenTab(other, link.split("#")[0]);
  await openMyWork(listPage);
  const laterPath = await captureDownload(listPage, () => getButton(listPage, "Private backup of Springs").click());
  await page.getByLabel("Open file").setInputFiles(laterPath);
  await expectMetric(page, "answer-count", 4);
});

test("a double click in the ranking removes one answer", async ({ page, browser, guard }) => {
  await openApp(page);
  await collectThreeAnswers(page, { browser, guard });
  await getButton(page, "Delete Answer 1").dblclick({ delay: 60 });
  await expectMetric(page, "answer-count", 2);
  await getButton(page, "Undo").click();
  await expectMetric(page, "answer-count", 3);
});

test("a double click in My work deletes one item, and every deletion can be undone", async ({ page }) => {
  await openApp(page);
  for (const rowCount of [3, 4, 5]) await openGeneratedCsv(page, `${rowCount}.csv`, rowCount);
  await expectRecordCount(page, 3);
  await openMyWork(page);
  await getButton(page, "Delete 5.csv").dblclick({ delay: 60 });
  await expect(page.getByText("“5.csv” is deleted")).toBeVisible();
  await getButton(page, "Delete 4.csv").dblclick({ delay: 60 });
  await expect(page.getByText("“4.csv” is deleted")).toBeVisible();
  expect(await readStore(page, "heads")).toHaveLength(1);
  await page.keyboard.press("Escape");
  await openMyWork(page);
  await getButton(page, "Undo delete").dblclick({ delay: 60 });
  await expect(page.getByText("“5.csv” is deleted")).toBeVisible();
  await getButton(page, "Undo delete").click();
  await expectRecordCount(page, 3);
});

test("the lesson's answers come back after a second Clear progress, and after Delete all", async ({ page }) => {
  await page.goto("./#learn/your-turn");
  const answer = getTextbox(page, "Squared error of point 1");
  await answer.fill("1");
  for (let press = 0; press < 2; press++) await getButton(page, "Clear progress").click();
  await expect(answer).toHaveValue("");
  await getButton(page.getByRole("main"), "Undo").click();
  await expect(answer).toHaveValue("1");

  await navigateToView(page.getByRole("navigation", { name: "Views" }), "Fit");
  await openMyWork(page);
  await getButton(page, "Delete all").click();
  await getButton(page, "Delete everything").click();
  await getButton(page, "Undo delete").click();
  await page.keyboard.press("Escape");
  await navigateToView(page, "Learn");
  await expect(answer).toHaveValue("1");
});

test("with storage full, the dialog and Present say so until a retry succeeds", async ({ page }) => {
  await openApp(page);
  await page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    globalThis.restorePut = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("No room", "QuotaExceededError");
    };
  });
  await clickMenuItem(page, "Class", "Set an exercise");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("The exercise is not saved");
  await expect(page.getByRole("dialog")).not.toContainText("is saved");
  await page.keyboard.press("Escape");
  await clickMenuItem(page, "Class", "Present");
  await expect(getButton(page, "Stop presenting")).toBeVisible();
  await expect(getButton(page, "Not saved")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.evaluate(() => void globalThis.restorePut());
  await expect(getButton(page, "Not saved")).toBeHidden({ timeout: 20_000 });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an export's failure message goes when the retry succeeds", async ({ page }) => {
  await openApp(page);
  await page.evaluate(() => {
    const createObjectURL = URL.createObjectURL;
    URL.createObjectURL = () => {
      URL.createObjectURL = createObjectURL;
      throw new RangeError("Out of memory");
    };
  });
  await clickMenuItem(page, "Export", "Picture as PNG");
  await expect(page.getByRole("alert")).toContainText("Nothing was exported");
  await captureDownload(page, () => clickMenuItem(page, "Export", "Picture as PNG"));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the next student at a computer is told of the earlier line, and can start afresh", async ({ page, browser, guard }) => {
  await openApp(page);
  const { link } = await createExercise(page, { title: "Six" });
  const first = await openInNewContext({ browser, guard }, link);
  await enterText(first, "Red slope value", "2.5");
  await expectRecordCount(first, 1);
  await expect(getButton(first, "Start afresh")).toHaveCount(0);

  const second = await reopenTab(first, link);
  await expect(second.getByText("This continues work done on this computer just now")).toBeVisible();
  expect(await getMetric(second, "red-mse")).not.toBe(1.125);
  await expectAccessible(second);
  await getButton(second, "Hand in").click();
  await getTextbox(second, "Your name").fill("Ada");
  await getButton(second, "Start afresh").click();
  await expectMetric(second, "red-mse", 1.125);
  await expect(getButton(second, "Start afresh").or(second.locator("#hand-in"))).toHaveCount(0);
  await enterText(second, "Red slope value", "0.5");
  await expectRecordCount(second, 2);
});
