// Tests of the "Residuals" and "Error landscape" sections.
import { openFile } from "./support/files.js";
import {
  BLUE, dragMouse, enterText, expectMetric, findColourClusters, getButton, getCheckbox, getMetric, getSixPointsTransform, getSlider,
  openSection, selectPreset, startDrag, waitForRedraw,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

test.beforeEach(({ page }) => page.goto("./"));

async function getCentre(locator) {
  const box = await locator.boundingBox();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

test("a mark on the landscape and its line stay synchronised, with the plot in the viewport", async ({ page }) => {
  await openSection(page, "Error landscape");
  await expect(page.locator("canvas").first()).toBeInViewport({ ratio: 0.99 });
  await expect(page.locator(".landscape-map")).toBeInViewport({ ratio: 0.99 });
  const [red, green] = ["Red", "Green"].map((name) => page.getByRole("application", { name: `${name} mark` }));
  await green.hover();
  await dragMouse(page, await getCentre(green), await getCentre(red));
  expect(Number(await getSlider(page, "Green slope").inputValue())).toBeCloseTo(1.5, 1);
  expect(Math.abs(Number(await getSlider(page, "Green intercept").inputValue()))).toBeLessThan(0.15);
  await enterText(page, "Red slope value", "0");
  await expect.poll(async () => (await getCentre(green)).x - (await getCentre(red)).x).toBeGreaterThan(100);
});

for (const [preset, bestMse] of [["Moore", 0.4785313836], ["Penguins", 154546.18605]]) {
  test(`a descent on ${preset} reaches the best line, as one undo step`, async ({ page }) => {
    await selectPreset(page, preset);
    await openSection(page, "Error landscape");
    const initialMse = await getMetric(page, "red-mse");
    await getButton(page, "Run descent").click();
    await expect(page.locator(".descent-status")).toContainText("Reached the bottom", { timeout: 20_000 });
    expect((await getMetric(page, "descent-mse")) / bestMse).toBeCloseTo(1, 4);
    expect(await getMetric(page, "red-mse")).toBe(await getMetric(page, "descent-mse"));
    await getButton(page, "Undo").click();
    await expectMetric(page, "red-mse", initialMse);
  });
}

test("a descent can be stepped and paused", async ({ page }) => {
  await openSection(page, "Error landscape");
  await enterText(page, "Learning rate", "0.005");
  await getButton(page, "Step").click();
  await expect(page.locator(".descent-status")).toContainText("Paused after 1 step");
  expect(await getMetric(page, "red-mse")).toBeLessThan(1.125);
  await getButton(page, "Run descent").click();
  await getButton(page, "Pause").click();
  await expect(page.locator(".descent-status")).toContainText(/Paused after \d+ steps/);
});

test("too high a rate diverges, stops and says why", async ({ page }) => {
  await openSection(page, "Error landscape");
  await enterText(page, "Learning rate", "1.2");
  await getButton(page, "Run descent").click();
  await expect(page.locator(".descent-status")).toContainText("learning rate was too high", { timeout: 20_000 });
  expect(await getMetric(page, "red-mse")).toBeGreaterThan(10);
  await expect(getButton(page, "Run descent")).toBeVisible();
});

test("least squares follows a raised outlier, and least absolute error does not", async ({ page }) => {
  await selectPreset(page, "Anscombe III");
  await getCheckbox(page, "Best fit").check();
  await openSection(page, "Residuals");
  await getCheckbox(page, "Least absolute error").check();
  await expectMetric(page, "lad-mae", 0.3877272727);
  await getButton(page, "Move points").click();
  await waitForRedraw(page);
  const findPointCentres = () => findColourClusters(page.locator("canvas").first(), BLUE);
  await expect.poll(async () => (await findPointCentres()).length).toBe(11);
  const outlier = (await findPointCentres()).reduce((a, b) => (a.y < b.y ? a : b));
  await startDrag(page, outlier, { x: outlier.x, y: outlier.y - 50 });
  await expect.poll(() => getMetric(page, "best-slope")).toBeGreaterThan(0.52);
  await expect(page.locator(".found.lad")).toContainText("y = 0.345x + 4.01");
});

test("a point is excluded and restored with a click", async ({ page }) => {
  const { x, y } = (await getSixPointsTransform(page))(4, 4);
  await page.mouse.click(x, y);
  await getButton(page, "Leave out").click();
  await expectMetric(page, "red-mse", 0.55);
  await getCheckbox(page, "Use row 4").check();
  await expectMetric(page, "red-mse", 1.125);
});

test("the residual plot shares the plot's x axis and shows Anscombe's curve", async ({ page }) => {
  await selectPreset(page, "Anscombe II");
  await enterText(page, "Red slope value", "0.5");
  await enterText(page, "Red intercept value", "3");
  await openSection(page, "Residuals");
  await getCheckbox(page, "Residual plot").check();
  const findResidualCentres = () => findColourClusters(page.locator(".residuals canvas"), BLUE);
  await expect.poll(async () => (await findResidualCentres()).length).toBe(11);
  const [residualCentres, pointCentres] = [await findResidualCentres(), await findColourClusters(page.locator("canvas").first(), BLUE)];
  expect(Math.max(...residualCentres.map(({ x }, index) => Math.abs(x - pointCentres[index].x)))).toBeLessThan(1);
  expect(Math.min(residualCentres[0].y, residualCentres[10].y) - residualCentres[5].y).toBeGreaterThan(50);
});

test("Moore's Law is tested on the years after 2018", async ({ page }) => {
  await selectPreset(page, "Moore");
  await getCheckbox(page, "Best fit").check();
  await openSection(page, "Compare models");
  await page.getByLabel("Test set").selectOption("Reveal 2019–2023");
  await expectMetric(page, "red-test-mse", 0.308598666);
  await expectMetric(page, "best-test-mse", 0.4170211578);
  await expectMetric(page, "best-mse", 0.4785313836);
});

test("the lab report does not give a factor that is too large to compute", async ({ page }) => {
  await openFile(page, "steep.csv", "x,y\n1000000001,1\n1000000002,3\n1000000003,9");
  await expectMetric(page, "point-count", 3);
  await page.getByLabel("Model").selectOption("Power");
  await getCheckbox(page, "Best fit").check();
  await openSection(page, "Report");
  await expect(page.getByText("Each time x doubles, the predicted y rises by a factor too large to write.")).toBeVisible();
});

test("residuals have three charts, and an influential point stays until it is left out", async ({ page }) => {
  await selectPreset(page, "Anscombe III");
  await openSection(page, "Residuals");
  for (const name of ["Residual plot", "Histogram", "Normal Q–Q plot", "Influential points", "Best fit"]) await getCheckbox(page, name).check();
  await page.getByRole("combobox", { name: "Residuals against" }).selectOption("Fitted values");
  for (const name of [/against the fitted values/, /^Histogram of 11 residuals/, /^Normal Q–Q plot of 11 residuals/, /^1 point has a Cook’s distance/]) {
    await expect(page.getByRole("img", { name })).toBeVisible();
  }
  await expect(page.locator(".influence-marks")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await expect(page.getByRole("row", { name: /^Point 3 1\.39/ })).toBeVisible();
  await expectMetric(page, "point-count", 11);
  await getButton(page, "Leave out Point 3").dblclick();
  await expectMetric(page, "point-count", 10);
});

test("descent takes the number of steps that is typed", async ({ page }) => {
  await openSection(page, "Error landscape");
  await enterText(page, "Number of steps", "3");
  await getButton(page, "Run descent").click();
  await expect(page.locator(".descent-status")).toContainText("Took 3 steps");
  // At a rate of 0.1, each step leaves 64% of the excess MSE.
  await expectMetric(page, "descent-mse", 1.06984 + (1.125 - 1.06984) * 0.64 ** 3, 3);
});
