import { readFile } from "node:fs/promises";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { addAnswers, getRankingRows, openInNewContext, submitLine } from "./support/answers.js";
import { clickMenuItem, enterText, expectMetric, getButton, getCheckbox, getCombobox, getPlot, getSlider, getTextbox, selectPreset } from "./support/fit.js";
import { createExercise, expectAccessible, expectRecordCount, getShareLink, openApp, openGeneratedCsv, openMyWork } from "./support/saving.js";
import { expect, test } from "./support/test.js";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const POINTS = [[1, 2.1], [2, 3.9], [3, 6.4], [4, 5.2], [5, 9.8], [6, 12.3], [7, 13.7], [8, 11.125]];
const TRAINING_POINTS = POINTS.filter((_, row) => row % 4 !== 3);
const computeMse = (points, slope, intercept) => points.reduce((sum, [x, y]) => sum + (y - slope * x - intercept) ** 2, 0) / points.length;

const getWarnings = (page) => page.getByRole("list", { name: "To check" }).getByRole("listitem");

async function openPoints(page) {
  const buffer = Buffer.from(["x,y", ...POINTS].join("\n"));
  await page.getByLabel("Open file").setInputFiles({ name: "springs.csv", mimeType: "text/csv", buffer });
  await expectMetric(page, "point-count", POINTS.length);
}

async function scanQrCode(page) {
  const { data, width, height } = PNG.sync.read(await page.getByRole("img", { name: "QR code of the exercise" }).screenshot());
  return jsQR(data, width, height)?.data;
}

test.beforeEach(({ page }) => openApp(page));

test("a teacher and three students complete the exercise workflow", async ({ page, browser, guard }) => {
  test.slow();
  await openPoints(page);
  const { link } = await createExercise(page, { title: "Springs", instruction: "Fit the red line.", holdOut: "Every fourth row" });
  const [ada, ben, cy] = await Promise.all([{}, PHONE, {}].map((device) => openInNewContext({ browser, guard }, link, device)));
  await expectMetric(ada, "point-count", TRAINING_POINTS.length);
  await expect(ada.locator("#best-mse, #green-mse, details, table")).toHaveCount(0);
  await expect(getCombobox(ada, "Model")).toHaveCount(0);

  const adaFirstCode = await submitLine(ada, "Ada", 3, -2);
  const benCode = await submitLine(ben, "=Ben", 1.5, 0.5);
  const cyCode = await submitLine(cy, "Cy", 2.4, 0);
  expect(benCode).toMatch(/^\[=Ben\] MSE(-\w{5}){4}$/);
  await expect(ben.locator("#hand-in")).toBeInViewport({ ratio: 1 });
  await ada.reload();
  await expect(getSlider(ada, "Red slope")).toHaveValue("3");
  const adaSecondCode = await submitLine(ada, "Ada", 2, 0);
  const mistyped = cyCode.replace(/.$/, (last) => (last === "A" ? "B" : "A"));

  await clickMenuItem(page, "Class", "Collect answers");
  await addAnswers(page, `09:14 here is mine ${adaFirstCode}, thanks\n09:15 ${benCode.toLowerCase()}\n09:15 ${mistyped}`);
  await expectMetric(page, "answer-count", 2);
  await expect(getWarnings(page)).toHaveText([/is mistyped/]);
  const formCsv = `Timestamp,Your answer\r\n9:20,${cyCode}\r\n9:21,${adaSecondCode}\r\n`;
  await page.getByLabel("Open file").setInputFiles({ name: "form.csv", mimeType: "text/csv", buffer: Buffer.from(formCsv) });
  await expectMetric(page, "answer-count", 3);
  await expect(getWarnings(page).last()).toContainText("One name came twice");
  await expect(page.locator("main")).not.toContainText(/Ada|ben|Cy/);

  await getButton(page, "Scores").click();
  await page.reload();
  await expectMetric(page, "answer-count", 3);
  await expectMetric(page, "class-mse", computeMse(TRAINING_POINTS, 5.9 / 3, 0.5 / 3));
  await getCheckbox(page, "Names").check();
  await expect(getRankingRows(page).locator("bdi")).toHaveText(["Ada", "Cy", "=ben"]);
  await expect(getRankingRows(page).first()).toContainText(computeMse(TRAINING_POINTS, 2, 0).toPrecision(4));
  await expect(page.locator("#best-mse")).toHaveCount(0);
  await getButton(page, "Best fit").click();
  await expect(page.locator("#best-mse")).toBeVisible();
  await getButton(page, "Kept-back points").click();
  await expect(getRankingRows(page).locator("bdi")).toHaveText(["=ben", "Ada", "Cy"]);
  await expectAccessible(page);

  const download = page.waitForEvent("download");
  await clickMenuItem(page, "Results", "Export as CSV");
  const csvText = await readFile(await (await download).path(), "utf8");
  expect(csvText).toContain("'=ben");
  expect(csvText).toContain("mistyped");

  for (const url of [page.url(), await getShareLink(page)]) {
    const visitorPage = await openInNewContext({ browser, guard }, url);
    await expectMetric(visitorPage, "point-count", TRAINING_POINTS.length);
    await expect(visitorPage.locator("#answer-count")).toHaveCount(0);
  }
  await clickMenuItem(page, "Results", "Delete all answers");
  await expectMetric(page, "answer-count", 0);
  await getButton(page, "Undo").click();
  await expectMetric(page, "answer-count", 3);
});

test("the QR code scans as the link, also in dark mode, and oversized data is reported", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await openGeneratedCsv(page, "many.csv", 100);
  await clickMenuItem(page, "Class", "Set an exercise");
  await getTextbox(page, "Instruction").fill("Make the squares as small as you can.");
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  const link = await getTextbox(page, "Link").inputValue();
  await getButton(page, "Enlarge for the projector").click();
  expect(await scanQrCode(page)).toBe(link);
  await page.keyboard.press("Escape");
  await openGeneratedCsv(page, "more.csv", 1500);
  await clickMenuItem(page, "Class", "Set an exercise");
  await expect(page.getByRole("dialog")).toContainText("too big for a QR code");
  await expect(getTextbox(page, "Link")).not.toBeEmpty();
});

test("hovering a row highlights its line, another exercise's code is listed, and another computer can collect", async ({ page, browser, guard }) => {
  const { link: otherLink } = await createExercise(page, { title: "Six" });
  await selectPreset(page, "Hubble");
  const { link } = await createExercise(page, { title: "Hubble" });
  await expectRecordCount(page, 2);
  const otherExerciseCode = await submitLine(await openInNewContext({ browser, guard }, otherLink), "Di", 1, 1);
  const submission = await submitLine(await openInNewContext({ browser, guard }, link), "Ed", 450, -40);

  const collectorPage = await openInNewContext({ browser, guard }, link.split("#")[0]);
  await clickMenuItem(collectorPage, "Class", "Collect answers");
  await collectorPage.getByLabel("Paste the students’ link").fill(link);
  await getButton(collectorPage, "Use it").click();
  await addAnswers(collectorPage, "nobody has answered yet");
  await expect(collectorPage.getByRole("alert")).toBeVisible();
  await expect(getTextbox(collectorPage, "Answers")).toHaveValue("nobody has answered yet");
  await addAnswers(collectorPage, `${otherExerciseCode} ${submission}`);
  await expect(getWarnings(collectorPage)).toHaveText([/answers another exercise/]);
  const getHighlightDataUrl = () => collectorPage.locator(".class-lines canvas").last().evaluate((canvas) => canvas.toDataURL());
  const initialDataUrl = await getHighlightDataUrl();
  await getRankingRows(collectorPage).first().hover();
  await expect.poll(getHighlightDataUrl).not.toBe(initialDataUrl);
  await collectorPage.getByRole("heading", { name: /Hubble/ }).last().hover();
  await expect.poll(getHighlightDataUrl).toBe(initialDataUrl);
});

test("a published exercise is shown again, and its codes reach it from its changed copy", async ({ page, browser, guard }) => {
  test.slow();
  await openPoints(page);
  const { link } = await createExercise(page, { title: "9A" });
  await expect(page.locator("#best-mse")).toHaveCount(0);
  await enterText(page, "Red slope value", "1.7");
  await clickMenuItem(page, "Class", "Set an exercise");
  await expect(getTextbox(page, "Link")).toHaveValue(link);
  await expect(getCombobox(page, "Keep back")).toBeDisabled();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  const copy = await createExercise(page, { title: "9B", holdOut: "Every fourth row" });
  await expectRecordCount(page, 2);

  const [sam, otherSam, bo] = await Promise.all([link, link, copy.link].map((url) => openInNewContext({ browser, guard }, url)));
  const older = await submitLine(sam, "Sam", 3, 0);
  const lines = [await submitLine(sam, "Sam", 2, 0), older, await submitLine(otherSam, "Sam", 2, 0), await submitLine(bo, "Bo", 1, 1)];
  await clickMenuItem(page, "Class", "Collect answers");
  await addAnswers(page, lines.join("\n"));
  await expectMetric(page, "answer-count", 1);
  await expect(page.getByText("3 codes went to your other exercise “9A”")).toBeVisible();
  await expect(getTextbox(page, "Answers")).toBeEmpty();

  await page.reload();
  await getButton(page, "Back to Fit").click();
  await openMyWork(page);
  await getButton(page, "Link and QR code of 9A").click();
  await expect(getTextbox(page, "Link")).toHaveValue(link);
  await page.keyboard.press("Escape");
  await selectPreset(page, "Hubble");
  await clickMenuItem(page, "Class", "Collect answers");
  await addAnswers(page, older);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByText("Opened “9A”.")).toBeVisible();
  await expectMetric(page, "answer-count", 2);
  await getButton(page, "Scores").click();
  await expectMetric(page, "class-mse", computeMse(POINTS, 2, 0));
});

test("fitting by eye shows no score", async ({ page, browser, guard }) => {
  const { link } = await createExercise(page, { rules: { "Hide the MSE": true } });
  const student = await openInNewContext({ browser, guard }, link);
  await expect(getSlider(student, "Red slope")).toBeVisible();
  await expect(student.locator("#red-mse, .mse-bar, .verdict")).toHaveCount(0);
  await expect(student.locator("main")).not.toContainText("1.125");
});

test("Present leaves the plot and the cards, hides the scores for a vote, and ends on Escape", async ({ page }) => {
  const getFontSize = () => page.locator("#red-mse").evaluate((element) => parseFloat(getComputedStyle(element).fontSize));
  const defaultFontSize = await getFontSize();
  await clickMenuItem(page, "Class", "Present");
  await expect(getButton(page, "Share")).toBeHidden();
  await expect(page.locator("details, table")).toHaveCount(0);
  await expect(getPlot(page)).toBeInViewport({ ratio: 1 });
  expect(await getFontSize()).toBeGreaterThan(defaultFontSize);
  await getCheckbox(page, "Hide the scores").check();
  await expect(page.locator("#red-mse, .verdict")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expectMetric(page, "red-mse", 1.125);
  await expect(getButton(page, "Undo")).toBeDisabled();
});

test("a long ranking is shown 100 rows at a time", async ({ page, browser, guard }) => {
  await openApp(page);
  const { link } = await createExercise(page);
  const line = await submitLine(await openInNewContext({ browser, guard }, link), "Ada", 1.4, 0.5);
  await clickMenuItem(page, "Class", "Collect answers");
  await addAnswers(page, Array.from({ length: 230 }, (_, index) => line.replace("Ada", `Student ${index}`)).join("\n"));
  await expect(getRankingRows(page)).toHaveCount(100);
  await getButton(page, "Show more than these 100 of 230").click();
  await getButton(page, "Show more than these 200 of 230").click();
  await expect(getRankingRows(page)).toHaveCount(230);
  await expect(getTextbox(page, "Answers")).toHaveValue("");
});
