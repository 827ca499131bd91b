import { readFileSync } from "node:fs";
import { expectInitialView } from "./support/app.js";
import { dragMouse, expectMetric, getCheckbox, getSixPointsTransform, selectPreset, waitForRedraw } from "./support/fit.js";
import {
  createExercise, enterText, expectAccessible, expectExactMetric, expectRecordCount, getButton, getDataSetSelect, getShareLink,
  getTextbox, navigateToView, openApp, openGeneratedCsv, openMyWork, readStore, reopenTab, typePoint,
} from "./support/saving.js";
import { expect, test } from "./support/test.js";

const VERSION_1 = JSON.parse(readFileSync(new URL("../state/saved/samples/1/samples.json", import.meta.url), "utf8"));
const CLASS_CSV = Buffer.from("Pupil,Height,Span,Absences\nAlberta,150,149,3\nBo,160,162,0\nCy,171,170,9\n");

async function openClassCsv(page) {
  await page.getByLabel("Open file").setInputFiles({ name: "class.csv", mimeType: "text/csv", buffer: CLASS_CSV });
  await expectExactMetric(page, "point-count", 3);
}

function findWordsInLink(link) {
  const bytes = Buffer.from(link.split("#fit/2.")[1].slice(0, -8), "base64url").toString("latin1");
  return ["Height", "Alberta", "Absences"].filter((word) => bytes.includes(word));
}

test("a line that is set on a later visit is saved", async ({ page }) => {
  await openApp(page);
  await typePoint(page, "3", "4");
  page = await reopenTab(page);
  await getDataSetSelect(page).selectOption("Typed data");
  await expectExactMetric(page, "point-count", 1);
  await getCheckbox(page, "Show red line").check();
  await enterText(page, "Red slope value", "2.2");
  await enterText(page, "Red intercept value", "0.4");
  page = await reopenTab(page);
  await getDataSetSelect(page).selectOption("Typed data");
  await expect(getTextbox(page, "Red slope value")).toHaveValue("2.2");
  await expect(getTextbox(page, "Red intercept value")).toHaveValue("0.4");
  await expectRecordCount(page, 1);
});

test("the URL and Share contain the columns in use, and the owner gets the rest and can delete it", async ({ page }) => {
  await openApp(page);
  await openClassCsv(page);
  await expect(page).toHaveURL(/#fit\/2\./);
  expect([findWordsInLink(page.url()), findWordsInLink(await getShareLink(page))]).toEqual([["Height"], ["Height"]]);
  await getButton(page, "Share").click();
  await getCheckbox(page, "Also the other columns and the names").check();
  expect(findWordsInLink(await getTextbox(page, "Link").inputValue())).toHaveLength(3);

  page = await reopenTab(page, page.url());
  await expect(getTextbox(page, "Pupil, row 1")).toHaveValue("Alberta");
  await openMyWork(page);
  await getButton(page, "Delete class.csv").click();
  await expect(page.getByText("is deleted from this browser")).toBeVisible();
  expect([await readStore(page, "heads"), await readStore(page, "pieces")]).toEqual([[], []]);
  await expect(getButton(page, "Undo delete")).toBeFocused();
  await page.keyboard.press("Enter");
  await getButton(page, "Open class.csv").click();
  await expect(getTextbox(page, "Pupil, row 1")).toHaveValue("Alberta");
});

test("locking the data and unlocking it puts no names in the link", async ({ page }) => {
  await openApp(page);
  await openClassCsv(page);
  await createExercise(page, { title: "Spans", isLocked: true });
  expect(findWordsInLink((await createExercise(page, { isLocked: false })).link)).toEqual(["Height"]);
});

test("My work renames, duplicates and deletes all", async ({ page }) => {
  await openApp(page);
  await openGeneratedCsv(page, "mine.csv", 30);
  await openMyWork(page);
  await expect(page.getByRole("listitem").getByText("Fit · 30 rows · 480 bytes · just now")).toBeVisible();
  await getButton(page, "Rename mine.csv").click();
  await page.keyboard.type("<b>Lab</b>");
  await page.keyboard.press("Enter");
  await getButton(page, "Duplicate <b>Lab</b>").click();
  await expect(getButton(page, "Open <b>Lab</b> (copy)")).toBeVisible();
  await expectRecordCount(page, 2);
  await expectAccessible(page);
  await getButton(page, "Delete all").click();
  await getButton(page, "Delete everything").click();
  await expectRecordCount(page, 0);
  await page.keyboard.press("Escape");
  await expect(getButton(page, "Data")).toBeFocused();
  await expectInitialView(page);
  await expect(getButton(page, "Undo")).toBeDisabled();
});

test("Reset returns to the open exercise's own start, after another exercise and after a reload", async ({ page }) => {
  await openApp(page);
  const firstExercise = await createExercise(page, { isLocked: true });
  await selectPreset(page, "Hubble");
  await enterText(page, "Red slope value", "300");
  const secondExercise = await createExercise(page, { isLocked: true });
  await page.goto(firstExercise.link);
  await expectExactMetric(page, "point-count", 6);
  await page.goto(secondExercise.link);
  await expectExactMetric(page, "point-count", 24);
  await enterText(page, "Red slope value", "400");
  await page.reload();
  await expect(getTextbox(page, "Red slope value")).toHaveValue("400");
  await getButton(page, "Reset").click();
  await expect(getTextbox(page, "Red slope value")).toHaveValue("300");
  await expectExactMetric(page, "point-count", 24);
});

test("homework persists after navigating to the lesson, and its link continues it", async ({ page }) => {
  await openApp(page);
  await selectPreset(page, "Hubble");
  const { link } = await createExercise(page, { title: "Homework", isLocked: true });
  await page.goto(link);
  await expect(getButton(page, "Leave the exercise")).toBeVisible();
  await enterText(page, "Red slope value", "400");
  await navigateToView(page, "Learn");
  await page.getByRole("button", { name: /in Fit/ }).first().click();
  await expectExactMetric(page, "point-count", 6);
  await page.goBack();
  await page.goBack();
  await page.reload();
  await expect(getTextbox(page, "Red slope value")).toHaveValue("400");
  page = await reopenTab(page, link);
  await expect(getTextbox(page, "Red slope value")).toHaveValue("400");
});

test("an exercise's text is saved as it is written, and Share has the open exercise's own", async ({ page }) => {
  await openApp(page);
  const otherExercise = await createExercise(page, { title: "The other one", isLocked: true });
  await createExercise(page, { title: "Mine", isLocked: false });
  await page.reload();
  await expect(page).toHaveTitle(/^Mine/);
  await page.goto(otherExercise.link);
  await expect(page).toHaveTitle(/^The other one/);
  expect(await getShareLink(page)).toBe(otherExercise.link);
});

test("with storage full, leaving asks first, whichever item is open", async ({ page }) => {
  await openApp(page);
  await openGeneratedCsv(page, "big.csv", 100_000);
  await expectRecordCount(page, 1);
  await page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    globalThis.restorePut = () => (IDBObjectStore.prototype.put = put);
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("No room", "QuotaExceededError");
    };
  });
  await enterText(page, "y, row 2", "77");
  await selectPreset(page, "Planets");
  await expect(getButton(page, "Not saved")).toBeVisible();
  const dialogPromise = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await dialogPromise).dismiss();
  await page.evaluate(() => globalThis.restorePut());
  await expect(getButton(page, "Not saved")).toBeHidden();
  page = await reopenTab(page);
  await getDataSetSelect(page).selectOption("big.csv");
  await expect(getTextbox(page, "y, row 2")).toHaveValue("77");
});

test("big data that another tab deletes is marked, and can be saved again", async ({ page, context }) => {
  await openApp(page);
  await openGeneratedCsv(page, "big.csv", 100_000);
  await enterText(page, "y, row 2", "77");
  await expectRecordCount(page, 1);
  const otherPage = await context.newPage();
  await openApp(otherPage);
  await openMyWork(otherPage);
  await getButton(otherPage, "Delete big.csv").click();
  await getButton(page, "Not saved").click();
  await getButton(page, "Save again").click();
  await expectRecordCount(page, 1);
  await page.reload();
  await expect(getTextbox(page, "y, row 2")).toHaveValue("77");
});

test("a locked file can be deleted after leaving its exercise", async ({ page }) => {
  await openApp(page);
  const buffer = Buffer.from(VERSION_1.file.bytes, "base64");
  await page.getByLabel("Open file").setInputFiles({ name: "week.mselab", mimeType: "application/octet-stream", buffer });
  await expectMetric(page, "red-mse", VERSION_1.file.shows.figures["red-mse"]);
  await expectRecordCount(page, 1);
  await getButton(page, "Leave the exercise").click();
  await expect(page.getByRole("main")).toBeFocused();
  await openMyWork(page);
  await getButton(page, "Delete Week 3").click();
  await expectRecordCount(page, 0);
});

test("dragging a preset's point and undoing it leaves no item", async ({ page }) => {
  await openApp(page);
  await getButton(page, "Move points").click();
  for (let round = 0; round < 3; round++) {
    await waitForRedraw(page);
    const toScreen = await getSixPointsTransform(page);
    await dragMouse(page, toScreen(4, 4), toScreen(4.5, 2));
    await expectRecordCount(page, 1);
    await getButton(page, "Undo").click();
    await expectRecordCount(page, 0);
  }
  await openMyWork(page);
  await expect(page.getByText("Nothing yet.")).toBeVisible();
});

test("storage that fails once is retried", async ({ page }) => {
  await openApp(page);
  await openGeneratedCsv(page, "big.csv", 100_000);
  await expectRecordCount(page, 1);
  await page.addInitScript(() => {
    const transaction = IDBDatabase.prototype.transaction;
    let calls = 0;
    IDBDatabase.prototype.transaction = function (...options) {
      if (calls++ % 2 === 0) throw new DOMException("The connection was lost", "UnknownError");
      return transaction.apply(this, options);
    };
  });
  await page.reload();
  await expectExactMetric(page, "point-count", 100_000);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("what is still being typed in a cell survives a reload", async ({ page }) => {
  await openApp(page);
  await getTextbox(page, "y, row 1").fill("7.5");
  await page.reload();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("7.5");
});

for (const [name, text, model] of [["y, row 1", "7.5", "Line"], ["Formula", "a x^2 + b", "Your own"]]) {
  test(`text in "${name}" is saved although Yew has not handled its input by the unload`, async ({ page }) => {
    await openApp(page);
    await page.getByLabel("Model").selectOption(model);
    await getTextbox(page, name).evaluate((input, text) => {
      input.value = text;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      for (const type of ["beforeunload", "pagehide"]) dispatchEvent(new Event(type));
      // Nothing that the page does later may save the text.
      Storage.prototype.setItem = History.prototype.replaceState = () => {};
      IDBDatabase.prototype.transaction = () => { throw new DOMException("The page has unloaded", "InvalidStateError"); };
    }, text);
    await page.reload();
    await expect(getTextbox(page, name)).toHaveValue(text);
  });
}

test("version 1's records and URLs open, also with a sentence's full stop", async ({ page }) => {
  await openApp(page);
  await expectRecordCount(page, 0);
  await page.evaluate(async (records) => {
    const decodeBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    const openRequest = indexedDB.open("mse-lab");
    await new Promise((resolve) => (openRequest.onsuccess = resolve));
    const transaction = openRequest.result.transaction(["heads", "pieces"], "readwrite");
    for (const { id, head, pieces } of records) {
      transaction.objectStore("heads").put(decodeBase64(head), id);
      transaction.objectStore("pieces").put(decodeBase64(pieces[0]), [id, 0]);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, VERSION_1.records);
  for (const { address: url, shows: expected } of [VERSION_1.reference, VERSION_1.links.find(({ name }) => name === "model Power")]) {
    await page.goto(`./${url}).`);
    await expectMetric(page, "red-mse", expected.figures["red-mse"]);
  }
  await navigateToView(page, "Score");
  await getDataSetSelect(page).selectOption({ index: 1 });
  await expectExactMetric(page, "point-count", 4);
});
