// Tests of the "Compare models" section, and of its chapter in the lesson.
import { createCsvWithOutliers, expectPointCount, getSelectedOption, openFile } from "./support/files.js";
import { enterText, expectMetric, getButton, getCombobox, getMetric, openSection, selectPreset } from "./support/fit.js";
import { expect, test } from "./support/test.js";

const getCanvasDataUrls = (scope) => scope.locator("canvas").evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()).join());

test("models are ranked, previewed on hover and chosen with a click", async ({ page }) => {
  await page.goto("./");
  await selectPreset(page, "Cooling");
  await openSection(page, "Compare models");
  await expect(page.locator(".model-verdict")).toContainText("Levelling off predicts new points best");
  await expectMetric(page, "cv-levelling-off", 0.037789, 6);
  await expectMetric(page, "cv-polynomial-2", 2.600308, 6);
  const plot = page.locator(".plot-surface");
  const initialPixels = await getCanvasDataUrls(plot);
  await getButton(page, "Quadratic").hover();
  await expect.poll(() => getCanvasDataUrls(plot)).not.toBe(initialPixels);
  await expect(getSelectedOption(page, "Model")).toHaveText("Levelling off");
  await getButton(page, "Quadratic").click();
  await expectMetric(page, "best-mse", await getMetric(page, "training-polynomial-2"));
  await getButton(page, "Undo").click();
  await expect(getSelectedOption(page, "Model")).toHaveText("Levelling off");
});

test("a long comparison can be cancelled, and a best fit does not wait for it", async ({ page }) => {
  await page.goto("./");
  await openFile(page, "many.csv", createCsvWithOutliers(200_000));
  await expectPointCount(page, 200_000);
  await openSection(page, "Compare models");
  await expect(page.locator("#cv-line")).toHaveAttribute("value");
  await getButton(page, "Quadratic").click();
  await expect(page.locator("#best-a2")).toHaveAttribute("value");
  await getButton(page, "Cancel").click();
  await expect(getButton(page, "Try again")).toBeVisible();
  await expect(page.locator("#cv-line")).toHaveAttribute("value");
  await expect(page.locator(".model-verdict")).toHaveCount(0);
});

test("a random test set has the chosen size", async ({ page }) => {
  await page.goto("./");
  await selectPreset(page, "Penguins");
  await openSection(page, "Compare models");
  await getCombobox(page, "Test set").selectOption("Random 20%");
  await enterText(page, "Test size", "25%");
  await expectPointCount(page, 256);
  await expect(page.locator("#test-line")).toHaveAttribute("value");
  const testMse = await getMetric(page, "test-line");
  await enterText(page, "Seed", "2");
  await expect(page.locator("#test-line")).toHaveAttribute("value");
  expect(await getMetric(page, "test-line")).not.toBe(testMse);
});

test("the lesson draws new samples at the chosen degree, and keeps them after a reload", async ({ page }) => {
  await page.goto("./#learn/which-model");
  const figure = page.locator('[data-scene="sampling"]');
  await figure.getByRole("slider").fill("9");
  await expect(figure.locator("tr[aria-current]")).toContainText("1.682");
  const initialPixels = await getCanvasDataUrls(figure);
  await getButton(page, "Ten more").click();
  await expect.poll(() => getCanvasDataUrls(figure)).not.toBe(initialPixels);
  await page.reload();
  await expect(figure.getByRole("status")).toContainText("Sample 11 has test MSE");
});
