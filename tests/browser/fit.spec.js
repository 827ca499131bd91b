import { openFile } from "./support/files.js";
import {
  BLUE, dragMouse, enterText, expectMetric, findColourClusters, getButton, getCheckbox, getMetric, getPlot, getSixPointsTransform,
  getSlider, getTextbox, getThumbPosition, RED, selectPreset, startDrag, waitForRedraw,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

const POINTS = [[1, 2], [2, 3], [3, 6], [4, 4], [5, 8], [6, 9]];
const computeMse = (slope, intercept) => POINTS.reduce((sum, [x, y]) => sum + (y - slope * x - intercept) ** 2, 0) / 6;

test.beforeEach(({ page }) => page.goto("./"));

test("the scores, the verdict and the line follow a slider in mid-drag", async ({ page }) => {
  const toScreen = await getSixPointsTransform(page);
  await expect(page.locator(".verdict")).toContainText("Red fits better, by 25%.");
  const sliderInput = getSlider(page, "Red slope");
  await startDrag(page, await getThumbPosition(sliderInput), await getThumbPosition(sliderInput, 0.5));

  const slope = Number(await sliderInput.inputValue());
  expect(slope).toBeCloseTo(0.5, 1);
  expect(String(slope)).toMatch(/^0\.\d\d?$/);
  await expectMetric(page, "red-mse", computeMse(slope, 0));
  await expect(page.locator(".line-card.red")).toContainText(`y = ${slope}x`);
  await expect(page.locator(".verdict")).toContainText("Green fits better");
  const [left, right] = [toScreen(0, 0), toScreen(5, 5 * slope)];
  const getDistanceFromLine = ({ x, y }) => Math.abs(y - left.y - ((x - left.x) / (right.x - left.x)) * (right.y - left.y));
  const findMiddleClusters = async () => (await findColourClusters(page.locator("canvas").nth(1), RED)).filter(({ x }) => x > toScreen(1, 0).x && x < toScreen(4.5, 0).x);
  await expect.poll(async () => Math.max(...(await findMiddleClusters()).map(getDistanceFromLine))).toBeLessThan(1.5);
  expect((await findMiddleClusters()).length).toBeGreaterThan(10);
});

test("a typed value is used exactly, and widens its slider", async ({ page }) => {
  await enterText(page, "Green intercept value", "-2.5e2");
  await expectMetric(page, "green-mse", computeMse(1, -250), 6);
  await expect(getSlider(page, "Green intercept")).toHaveValue("-250");
  await getTextbox(page, "Red slope value").selectText();
  await page.keyboard.type("1.37125");
  await expect(getSlider(page, "Red slope")).toHaveValue("1.37125");
  await getButton(page, "Reset").click();
  await expectMetric(page, "red-mse", 1.125);
  await expectMetric(page, "green-mse", 1.5);
});

test("a line about an origin can be typed in the ordinary form", async ({ page }) => {
  await openFile(page, "years.csv", "x,y\n1990,500\n2002,640\n2015,810");
  await getButton(page, "Fit it by hand").click();
  await expect(page.locator(".line-card.red")).toContainText("Height at 2000");
  await enterText(page, "Red height at 0", "-23000");
  await getTextbox(page, "Red slope value").selectText();
  await page.keyboard.type("11.8\n");
  await getCheckbox(page, "Other forms").check();
  await expect(page.locator(".line-card.red .equation")).toHaveText(["y = 11.8(x − 2000) + 600", "y = 11.8x − 23000"]);
});

test("invalid input is reported, and the line is unchanged", async ({ page }) => {
  await getTextbox(page, "Red slope value").selectText();
  await page.keyboard.type("2x\n");
  await expect(page.getByRole("alert")).toContainText("“2x” is not a number");
  await expectMetric(page, "red-mse", 1.125);
  await page.keyboard.press("Escape");
  await expect(getTextbox(page, "Red slope value")).toHaveValue("1.5");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a line shifts by its middle and turns by a handle", async ({ page }) => {
  const toScreen = await getSixPointsTransform(page);
  await dragMouse(page, toScreen(1.5, 3.5), toScreen(1.5, 2.5));
  // A pixel is almost two of the sliders' steps.
  await expect(getSlider(page, "Green intercept")).toHaveValue(/^(1|0\.99|1\.01)$/);
  await expectMetric(page, "green-mse", computeMse(1, Number(await getSlider(page, "Green intercept").inputValue())));
  await dragMouse(page, toScreen(6.4, 9.6), toScreen(6.4, 6.6));
  await expect(getSlider(page, "Red slope")).toHaveValue(/^(1|0\.99|1\.01)$/);
});

test("points are dragged, added and removed only in Move points mode, while the axes stay fixed", async ({ page }) => {
  let toScreen = await getSixPointsTransform(page);
  await page.mouse.dblclick(toScreen(4, 4).x, toScreen(4, 4).y);
  await page.mouse.dblclick(toScreen(2, 8).x, toScreen(2, 8).y);
  await dragMouse(page, toScreen(4, 4), toScreen(4, 4.5));
  await expectMetric(page, "red-mse", 1.125);
  await getButton(page, "Reset zoom").click();
  await getButton(page, "Move points").click();
  await waitForRedraw(page);
  toScreen = await getSixPointsTransform(page);
  await dragMouse(page, toScreen(4, 4), toScreen(4, 7));
  await expectMetric(page, "red-mse", 3.75 / 6);
  expect((await getSixPointsTransform(page))(0, 0).y).toBeCloseTo(toScreen(0, 0).y, 0);
  await page.mouse.dblclick(toScreen(2, 8).x, toScreen(2, 8).y);
  await expectMetric(page, "red-mse", 28.75 / 7);
  await page.mouse.dblclick(toScreen(2, 8).x, toScreen(2, 8).y);
  await expectMetric(page, "point-count", 6);
});

test("an alert caused by a drag is deferred until release, so that the plot does not shift", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.getByLabel("Model").selectOption("Exponential");
  await getButton(page, "Move points").click();
  await waitForRedraw(page);
  const toScreen = await getSixPointsTransform(page);
  const box = await getPlot(page).boundingBox();
  await startDrag(page, toScreen(1, 2), toScreen(1, -1));
  await expect(page.getByRole("img", { name: /y from 0 to 9/ })).toBeVisible();
  await waitForRedraw(page);
  expect((await getPlot(page).boundingBox()).y).toBe(box.y);
  await page.mouse.up();
  await expect(page.getByRole("alert").filter({ hasText: /row 1/i })).toBeVisible();
});

test("a point and its row highlight each other", async ({ page }) => {
  const toScreen = await getSixPointsTransform(page);
  await page.mouse.move(toScreen(4, 4).x, toScreen(4, 4).y);
  await expect(page.locator(".tooltip")).toContainText("Point 4x = 4, y = 4Red predicts 6: residual −2 (59% of MSE)");
  await expect(page.locator("tr.lit td")).toHaveText(["", "", "6.0", "−2.0", "4.00", "59%", "6", "−2", "4", "×"]);
  await getTextbox(page, "y, row 3").hover();
  await expect(page.locator(".tooltip")).toContainText("Point 3");
  await expect(page.locator("tfoot tr")).toHaveText(["Sum6.759", "÷ 6 = MSE1.1251.5"]);
});

test("five points can be typed with Enter alone, edited and deleted", async ({ page }) => {
  await selectPreset(page, "Type your own");
  await expect(page.locator("#best-mse")).not.toHaveAttribute("value");
  await expect(getTextbox(page, "x, row 1")).toBeInViewport();
  await getTextbox(page, "x, row 1").click();
  await page.keyboard.type("0\n0\n1\n0\n2\n3\n3\n4,5\n4\n-1\n");
  await expectMetric(page, "point-count", 5);
  await enterText(page, "y, row 4", "4");
  await getButton(page, "Delete row 5").click();
  await getCheckbox(page, "Best fit").check();
  await expectMetric(page, "best-slope", 1.5);
  await expectMetric(page, "best-intercept", -0.5);
});

test("the best fit is hidden at first, minimises the MSE, and can be used for a line", async ({ page }) => {
  await expect(page.locator("#best-mse")).toHaveCount(0);
  await getCheckbox(page, "Best fit").check();
  await expectMetric(page, "best-slope", 48 / 35);
  await expectMetric(page, "best-intercept", 8 / 15);
  const [slope, intercept, minMse] = await Promise.all(["slope", "intercept", "mse"].map((id) => getMetric(page, `best-${id}`)));
  expect(computeMse(slope, intercept)).toBeCloseTo(minMse, 12);
  for (const [slopeDelta, interceptDelta] of [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -3.5], [-1, 3.5]]) {
    expect(computeMse(slope + 1e-6 * slopeDelta, intercept + 1e-6 * interceptDelta)).toBeGreaterThan(minMse);
  }
  await getButton(page, "Use for green").click();
  await expect(page.locator(".verdict")).toContainText("Green has found the best line!");
  await expectMetric(page, "green-mse", computeMse(48 / 35, 8 / 15), 5);
});

test("the bar splits each MSE, and new random points give another round", async ({ page }) => {
  for (const [id, value] of [["red-scatter", 1.0698412698], ["red-tilt", 0.0482142857], ["green-height", 0.0277777778]]) {
    await expectMetric(page, id, value);
  }
  const getSegmentWidth = async (segment) => (await page.locator(`.green .mse-bar .${segment}`).boundingBox()).width;
  expect((await getSegmentWidth("tilt")) / (await getSegmentWidth("scatter"))).toBeCloseTo(0.4023809524 / 1.0698412698, 1);
  const seenValues = new Set([1.0698412698412698]);
  for (let round = 0; round < 2; round++) {
    await selectPreset(page, "New random");
    await expect.poll(async () => seenValues.has(await getMetric(page, "red-scatter"))).toBe(false);
    seenValues.add(await getMetric(page, "red-scatter"));
  }
});

test("equal x have no best line, and the page says so", async ({ page }) => {
  await selectPreset(page, "Type your own");
  await getTextbox(page, "x, row 1").focus();
  await page.keyboard.type("2\n1\n2\n3\n2\n5\n");
  await getCheckbox(page, "Best fit").check();
  await expect(page.locator(".best-card")).toContainText("All x are equal");
  await expect(page.locator("#best-mse")).not.toHaveAttribute("value");
  await expect(page.locator("main")).not.toContainText(/NaN|Infinity/);
});

test("on Moore's Law the scale changes the plot and no score", async ({ page }) => {
  await selectPreset(page, "Moore");
  await expect(page.locator(".line-card.red")).toContainText("doubles every 2.00 years");
  const getPointYs = async () => (await findColourClusters(page.locator("canvas").first(), BLUE)).map(({ y }) => y);
  const countBottomPoints = async () => (await getPointYs()).filter((y, _, all) => y > Math.max(...all) - 4).length;
  await expect.poll(async () => (await getPointYs()).length).toBeGreaterThan(40);
  expect(await countBottomPoints()).toBeLessThan(4);
  await getCheckbox(page, "Log scale").uncheck();
  await expect.poll(countBottomPoints).toBeGreaterThan(25);
  await expectMetric(page, "red-mse", 0.4836866196);
  expect((await getMetric(page, "red-mse-original")) / 1e18).toBeCloseTo(6.601908792, 8);
  await getCheckbox(page, "Best fit").check();
  await expect(page.locator(".best-card .growth")).toHaveText(["doubles every 1.97 years", "doubles every 3.33 years"]);
});

test("a model that cannot take the data names the rows", async ({ page }) => {
  await selectPreset(page, "Hubble");
  await page.getByLabel("Model").selectOption("Exponential");
  await expect(page.getByRole("alert")).toContainText("rows 3, 4, 5, 6 and 12");
  await getButton(page, "Leave them out").click();
  await expectMetric(page, "point-count", 19);
});

test("Ctrl and the wheel zoom, a drag pans, and the plain wheel scrolls the page", async ({ page }) => {
  const toScreen = await getSixPointsTransform(page);
  const countVisiblePoints = async () => (await findColourClusters(page.locator("canvas").first(), BLUE)).length;
  await page.mouse.move(toScreen(1, 8).x, toScreen(1, 8).y);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(countVisiblePoints).toBeLessThan(6);
  await getButton(page, "Reset zoom").click();
  await expect.poll(countVisiblePoints).toBe(6);
  await dragMouse(page, toScreen(3, 9), toScreen(0.5, 9));
  await expect.poll(countVisiblePoints).toBe(4);
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
});

test.describe("on a high-DPI screen", () => {
  test.use({ deviceScaleFactor: 2 });

  test("the canvas has a pixel for each of the device's, at any size", async ({ page }) => {
    const getWidthError = () => page.locator("canvas").first().evaluate((canvas) => Math.abs(2 * canvas.getBoundingClientRect().width - canvas.width));
    await expect.poll(getWidthError).toBeLessThan(1);
    await page.setViewportSize({ width: 1001, height: 700 });
    await expect.poll(getWidthError).toBeLessThan(1);
  });
});

test("Back returns to the view with its latest edits", async ({ page }) => {
  await enterText(page, "Red slope value", "2");
  await expect(page).toHaveURL(/#fit\/./);
  for (const name of ["Score", "Fit"]) await page.getByRole("link", { name, exact: true }).click();
  await enterText(page, "y, row 1", "50");
  await page.goBack();
  await expect(page.locator("#score-mse")).toBeVisible();
  await page.goBack();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("50");
});

test("a column that could not be read is named", async ({ page }) => {
  await openFile(page, "marks.csv", "Hours,Mark\n2,12/20\n3,14/20\n5,15/20");
  await expect(page.locator(".notice")).toContainText("The column “Mark” was not read as numbers: “12/20” on line 2");
});

test("the arrow keys pass every option of Data set, in both directions", async ({ page }) => {
  const select = page.getByLabel("Data set");
  await selectPreset(page, "New random");
  const getLabel = () => select.evaluate((element) => element.selectedOptions[0].text);
  for (const [key, label] of [["ArrowDown", /^Type your own/], ["ArrowUp", /^New random/], ["ArrowUp", /^(?!New random|Type your own)/]]) {
    await select.press(key);
    await expect.poll(getLabel).toMatch(label);
  }
});
