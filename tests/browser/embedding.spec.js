import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectInitialView, getRedSlopeSlider } from "./support/app.js";
import {
  blockStorage, createExercise, enterText, expectAccessible, expectExactMetric, getButton, getDataSetSelect, getTextbox, readStore,
} from "./support/saving.js";
import { expect, test } from "./support/test.js";

const TITLE = `<b>Tom's "line"</b> & co`;
const INSTRUCTION = "Beat the red line. <img src=x>";
const getBestFitCheckbox = (page) => page.getByRole("checkbox", { name: "Best fit", exact: true });

/** Prepares an exercise on the six points, and returns its link and its embed code. */
async function prepareExercise(page, { isLocked }) {
  await page.goto("./");
  return createExercise(page, { title: TITLE, instruction: INSTRUCTION, isLocked, rules: { "One line only": false, "Hide the other tools": false } });
}

async function openCourse({ page, host }, code) {
  const courseDirectory = test.info().outputPath("course");
  mkdirSync(courseDirectory);
  writeFileSync(join(courseDirectory, "index.html"), `<!doctype html><link rel="icon" href="data:,">${code}`);
  await page.goto((await host({ "/": courseDirectory })).origin);
  return page.frameLocator("iframe");
}

test("the options go into the link, and its visitor can return to their own work", async ({ page }) => {
  const { link } = await prepareExercise(page, { isLocked: true });
  await expect(getButton(page, "Class")).toBeFocused();
  await expect(getBestFitCheckbox(page)).toBeVisible();
  await enterText(page, "y, row 1", "7");

  await page.goto(link);
  await expect(page.getByRole("heading", { name: TITLE })).toBeVisible();
  await expect(page.getByText(INSTRUCTION)).toBeVisible();
  await expect(page).toHaveTitle(`${TITLE} · Fit · MSE Lab: least-squares regression and mean squared error`);
  await expectInitialView(page);
  await expect(getBestFitCheckbox(page).or(getDataSetSelect(page)).or(getTextbox(page, "y, row 1"))).toHaveCount(0);
  await expectAccessible(page);

  await getButton(page, "Leave the exercise").click();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("7");
  await expect(page.getByText(INSTRUCTION)).toHaveCount(0);
});

test("the embed code works on another origin with no storage", async ({ page, context, host }) => {
  const { code } = await prepareExercise(page, { isLocked: true });
  await page.addInitScript(blockStorage);
  const frame = await openCourse({ page, host }, code);
  await expect(page.locator("iframe")).toHaveAttribute("title", TITLE);
  await expect(frame.getByRole("heading", { level: 1 })).toHaveText(TITLE);
  await expectInitialView(frame);
  await expect(frame.getByRole("navigation").or(frame.getByRole("alert"))).toHaveCount(0);
  for (const locator of [frame.locator("canvas").first(), frame.locator("#green-mse")]) {
    await expect(locator).toBeInViewport({ ratio: 1 });
  }

  const openLink = frame.getByRole("link", { name: "Open in MSE Lab" });
  await getRedSlopeSlider(frame).fill("2");
  const pagePromise = context.waitForEvent("page");
  await openLink.click();
  const standalonePage = await pagePromise;
  await expect(getRedSlopeSlider(standalonePage)).toHaveValue("2");
  await expect(getButton(standalonePage, "Share")).toBeVisible();
});

test("a student's line survives a reload of the course page, and Reset restores the teacher's", async ({ page, host }) => {
  const { code } = await prepareExercise(page, { isLocked: true });
  const frame = await openCourse({ page, host }, code);
  await getRedSlopeSlider(frame).fill("2");
  await getButton(frame, "Reset").click();
  await expectInitialView(frame);
  await getRedSlopeSlider(frame).fill("1.1");
  await expect(getTextbox(frame, "Red slope value")).toHaveValue("1.1");
  await page.reload();
  await expect(getRedSlopeSlider(frame)).toHaveValue("1.1");
});

const FRAME_VARIANTS = {
  "the embed code": (code) => code,
  "the embed code in a sandbox": (code) => code.replace("<iframe", '<iframe sandbox="allow-scripts allow-same-origin"'),
  "a sandbox with no clipboard permission": (code) => code.replace('allow="clipboard-write"', 'sandbox="allow-scripts allow-same-origin"'),
};

for (const [variant, editCode] of Object.entries(FRAME_VARIANTS)) {
  test(`Hand in copies the answer from ${variant}, also with Red unticked`, async ({ page, host }) => {
    const { code } = await prepareExercise(page, { isLocked: true });
    expect(code).toContain('allow="clipboard-write"');
    const frame = await openCourse({ page, host }, `<input>${editCode(code)}`);
    for (const name of ["Show red line", "Show green line"]) await frame.getByRole("checkbox", { name }).uncheck();
    await getButton(frame, "Hand in").click();
    await expect(frame.getByRole("checkbox", { name: "Show red line" })).toBeChecked();
    await enterText(frame, "Your name", variant.slice(-12));
    await expect(frame.getByText("Your answer is copied.")).toBeVisible();
    await page.getByRole("textbox").press("ControlOrMeta+V");
    await expect(page.getByRole("textbox")).toHaveValue(await frame.locator("#hand-in").textContent());
  });
}

test("an embedded view does not write to storage", async ({ page }) => {
  const { link } = await prepareExercise(page, { isLocked: false });
  const embedUrl = link.replace("#", "#embed/");
  await page.goto("about:blank");
  await page.goto(embedUrl);
  const before = await readStore(page, "heads");
  await enterText(page, "y, row 1", "1.5");
  await expect(page).not.toHaveURL(embedUrl);
  await expectExactMetric(page, "point-count", 6);
  expect(await readStore(page, "heads")).toEqual(before);
  await expectAccessible(page);
});

test("in a frame with no clipboard, Share offers the link to select", async ({ page, host, baseURL }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  const frame = await openCourse({ page, host }, `<iframe src="${baseURL}" width="1000" height="700"></iframe>`);
  await getButton(frame, "Share").click();
  await expect(frame.getByText("Select the text")).toBeVisible();
  await getTextbox(frame, "Link").focus();
  const selected = await getTextbox(frame, "Link").evaluate((input) => input.value.slice(input.selectionStart, input.selectionEnd));
  expect(selected).toMatch(/^http.*#fit\/2\./);
});

test("an embedded lesson does not scroll or unfocus its host page, stays embedded, and has a back link", async ({ page, host, baseURL }) => {
  const code = `<input autofocus><p style="height: 300px"></p>
    <iframe src="${baseURL}#embed/learn/outliers" width="1300" height="400"></iframe><p style="height: 2000px"></p>`;
  const frame = await openCourse({ page, host }, code);
  await expect(frame.getByRole("heading", { name: "Outliers" })).toBeInViewport();
  await expect(page.locator("input")).toBeFocused();
  await frame.getByRole("navigation").getByRole("link", { name: "Five houses" }).click();
  await expect(frame.getByRole("heading", { name: "Five houses" })).toBeInViewport();
  expect(await page.evaluate(() => scrollY)).toBe(0);

  const openButton = frame.getByRole("button", { name: /in Fit/ }).last();
  await openButton.click();
  await expect(frame.locator("#point-count")).toBeAttached();
  await expect(getButton(frame, "Share")).toHaveCount(0);
  await frame.getByRole("link", { name: "Back to the lesson" }).click();
  await expect(openButton).toBeInViewport();
  await expect(getButton(frame, "Share")).toHaveCount(0);
});
