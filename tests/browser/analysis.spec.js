// Tests of prediction, fixed parameters, formulas, derived columns, uncertainties and graph export.
import { readFileSync } from "node:fs";
import { openFile } from "./support/files.js";
import {
  clickMenuItem, dragMouse, enterText, expectMetric, getButton, getCheckbox, getCombobox, getMetric, getSixPointsTransform, getSlider,
  getTextbox, openSection, selectPreset, waitForRedraw,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

const CALIBRATION_CSV = "Concentration (mg/L),Absorbance\n2,0.109\n4,0.204\n6,0.318\n8,0.411\n10,0.527\n12,0.618\n";
const WORKER_PATTERN = /worker_loader/;

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test.beforeEach(({ page }) => page.goto("./"));

async function enterFormula(page, formula) {
  await getCombobox(page, "Model").selectOption("Your own");
  await enterText(page, "Formula", formula);
}

/** Opens the share link of `page` in a new browser context. */
async function openShareLink(page, browser, guard) {
  await getButton(page, "Share").click();
  const link = await getTextbox(page, "Link").inputValue();
  const otherPage = await guard.watchContext(await browser.newContext()).newPage();
  await otherPage.goto(link);
  return otherPage;
}

test("a file opens on its best fit, and Fit it by hand replaces it with the red line", async ({ page }) => {
  await openFile(page, "beer.csv", CALIBRATION_CSV);
  await expectMetric(page, "best-slope", 0.0515285714);
  await expect(page.locator("#best-mse")).toBeInViewport();
  await expect(page.getByRole("slider")).toHaveCount(0);
  await expect(page.getByRole("columnheader", { name: "Best fit ŷ" })).toBeAttached();
  await getButton(page, "Fit it by hand").press("Enter");
  await expect(page.getByRole("slider")).toHaveCount(2);
  await expect(page.locator("#best-mse")).toHaveCount(0);
  await expect(page.locator(".line-cards")).toBeFocused();
});

test("a calibration through the origin gives the unknown, in a link and through Undo", async ({ page, browser, guard }) => {
  await openFile(page, "beer.csv", CALIBRATION_CSV);
  await getButton(page, "Through the origin").click();
  await expect(getTextbox(page, "Hold intercept at")).toHaveValue("0");
  await openSection(page, "Predict");
  await getTextbox(page, "Find x at y").pressSequentially("0.35\n");
  await expectMetric(page, "found-x", 6.7350391203);
  await expectMetric(page, "found-x-se", 0.1246666875);
  await expect(page.locator(".predict")).toContainText("6.74 ± 0.12 mg/L");
  await expectMetric(await openShareLink(page, browser, guard), "found-x", 6.7350391203);
  await getButton(page, "Undo").click();
  await expect(page.locator("#found-x")).toHaveCount(0);
  await getButton(page, "Undo").click();
  await expectMetric(page, "best-intercept", 0.0038);
});

test("the report has the statistics, and is copied as text", async ({ page }) => {
  await openSection(page, "Report");
  await expectMetric(page, "best-slope-p", 0.0105867048);
  await expectMetric(page, "best-r", 0.9147698476);
  await openSection(page, "Predict");
  await enterText(page, "Predict y at x", "4.5");
  await expectMetric(page, "predicted-y-low", 2.8138508007);
  await getCheckbox(page, "Confidence band").check();
  await getButton(page, "Copy report").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/Slope: 1\.37 ± 0\.30;[^]*At x = 4\.5, y is 6\.7; 95% prediction interval \(one new point\): 2\.8 to 10\.6/);
});

test("every built-in model is fitted, and has a slider for each parameter", async ({ page }) => {
  await selectPreset(page, "Cooling");
  await expectMetric(page, "best-k", 0.046218385, 7);
  await getCheckbox(page, "Show red line").check();
  for (const [model, parameterCount] of [["Logistic", 3], ["Sine", 4], ["Polynomial", 3]]) {
    await getCombobox(page, "Model").selectOption(model);
    await expect(page.getByRole("slider")).toHaveCount(parameterCount);
    await expect.poll(async () => (await getMetric(page, "red-mse")) - (await getMetric(page, "best-mse"))).toBeGreaterThan(0);
  }
  await getCombobox(page, "Degree").selectOption("6");
  await expect(page.getByRole("slider")).toHaveCount(7);
  await expect.poll(() => getMetric(page, "best-mse")).toBeLessThan(0.02);
});

test("a typed formula is fitted, weighted, and then fitted by hand", async ({ page }) => {
  await selectPreset(page, "Pendulum");
  await enterFormula(page, "2pi sqrt(x/g)");
  await expect(page.locator(".understood")).toHaveText("Read as y = 2π·√(x/g)");
  await expectMetric(page, "best-g", 9.8016681584, 7);
  await getCombobox(page, "Uncertainty column").selectOption({ index: 1 });
  await openSection(page, "Report");
  await expectMetric(page, "best-chi-squared", 1.3953835137);
  await getCombobox(page, "Uncertainty column").selectOption("none");
  await getButton(page, "Fit it by hand").click();
  await enterText(page, "Red g value", "9.8016681584");
  await expectMetric(page, "red-mse", 7.745690435e-5, 13);
  await expect(page.locator(".verdict")).toContainText("Red has found the best curve!");
  await getSlider(page, "Red g").press("PageUp");
  await expect.poll(() => getMetric(page, "red-mse")).toBeGreaterThan(7.75e-5);
});

test("an invalid formula's error is highlighted, and the last valid formula is kept", async ({ page }) => {
  await getCheckbox(page, "Best fit").check();
  await enterFormula(page, "m x + c");
  await enterText(page, "Formula", "m x + <img src=x onerror=alert(1)>");
  await expect(page.getByRole("alert").locator("mark")).toHaveText("<");
  await enterText(page, "Formula", `${"a+".repeat(600)}x`);
  await expect(page.getByRole("alert")).toContainText("1,000 characters");
  await expectMetric(page, "best-m", 48 / 35);
});

test("a search can be cancelled, and one that failed can be retried", async ({ page, context }) => {
  await context.route(WORKER_PATTERN, () => {});
  await selectPreset(page, "Cooling");
  await expect(page.locator("#best-mse")).not.toHaveAttribute("value");
  await getButton(page, "Cancel").click();
  await expect(page.getByRole("alert")).toHaveText("The search was cancelled.");
  await context.unroute(WORKER_PATTERN);
  await context.route(WORKER_PATTERN, (route) => route.fulfill({ contentType: "text/javascript", body: "(" }));
  await page.reload();
  await selectPreset(page, "Cooling");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await context.unroute(WORKER_PATTERN);
  await getButton(page, "Try again").click();
  await expectMetric(page, "best-mse", 0.0183535984);
});

test("a worker that ends without an error fails its search, which can be retried", async ({ page, context }) => {
  // Closes the worker when it receives a job, whose first element is bytes.
  const closeOnJob = 'addEventListener("message", (event) => typeof event.data[0] !== "string" && (event.stopImmediatePropagation(), close()));';
  await context.route(WORKER_PATTERN, async (route) => {
    await route.fulfill({ contentType: "text/javascript", body: (await (await route.fetch()).text()) + closeOnJob });
  });
  await selectPreset(page, "Cooling");
  await expect(page.getByRole("alert")).toContainText("The browser stopped the calculation");
  await context.unroute(WORKER_PATTERN);
  await getButton(page, "Try again").click();
  await expectMetric(page, "best-mse", 0.0183535984);
});

test("an added column is plotted, follows an edit, and is included in a link", async ({ page, browser, guard }) => {
  await selectPreset(page, "Pendulum");
  await clickMenuItem(page, "Data", "Add a column");
  await expect(getTextbox(page, "Column formula")).toBeFocused();
  await page.keyboard.type("T^2 + mass\n");
  await expect(page.getByRole("alert").locator("mark")).toHaveText("mass");
  await enterText(page, "Column formula", "T^2");
  await expectMetric(page, "best-slope", 3.9893846154);
  await expect(page.locator(".parameters")).toContainText("s²/m");
  const otherPage = await openShareLink(page, browser, guard);
  await enterText(otherPage, "T, row 6", "3");
  await expect(otherPage.locator('tr[data-row="5"]')).toContainText("9.0000");
  await expect.poll(() => getMetric(otherPage, "best-slope")).toBeGreaterThan(8);
});

test("a calculated column carries its error bars, and is edited and deleted", async ({ page }) => {
  await selectPreset(page, "Pendulum");
  await clickMenuItem(page, "Data", "Add error bars");
  await enterText(page, "Uncertainty", "10 ms");
  await clickMenuItem(page, "Data", "Add a column");
  await enterText(page, "Column formula", "T^2");
  await expect(page.locator(".uncertainty")).toContainText("of T");
  await enterText(page, "Hold intercept at", "0");
  await clickMenuItem(page, "Data", "Edit a column");
  await expect(getTextbox(page, "Unit")).toHaveAttribute("placeholder", "s²");
  await enterText(page, "Column formula", "T^3");
  await expect(page.locator(".parameters")).toContainText("s³/m");
  await expect(page.locator(".notices")).toContainText("intercept is no longer held");
  await clickMenuItem(page, "Data", "Edit a column");
  await getButton(page, "Delete column").click();
  await expect(page.locator(".parameters")).toContainText("s/m");
  await expect(getTextbox(page, "Uncertainty")).toHaveValue("0.01");
});

test("part of the data is chosen on the plot or by typing", async ({ page }) => {
  await getCheckbox(page, "Best fit").check();
  await clickMenuItem(page, "Data", "Filter rows");
  await getButton(page, "Choose on the plot").click();
  await waitForRedraw(page);
  const toScreen = await getSixPointsTransform(page);
  await dragMouse(page, toScreen(0.5, 8), toScreen(3.5, 8));
  await expectMetric(page, "best-slope", 2);
  await enterText(page, "Fit from x", "2");
  await expectMetric(page, "best-slope", 3);
  await getButton(page, "Fit all").click();
  await expectMetric(page, "point-count", 6);
});

test("one uncertainty for all points gives χ², and zero is rejected", async ({ page }) => {
  await getCheckbox(page, "Best fit").check();
  await clickMenuItem(page, "Data", "Add error bars");
  await expect(getTextbox(page, "Uncertainty")).toHaveValue("");
  await openSection(page, "Report");
  await enterText(page, "Uncertainty", "2");
  await enterText(page, "Uncertainty", "0");
  await expect(page.getByRole("alert")).toContainText("must be above zero");
  await expectMetric(page, "best-chi-squared", (6 * 1.0698412698) / 4);
});

test("each axis can be logarithmic on its own", async ({ page }) => {
  await getButton(page, "Log axes").click();
  await getCheckbox(page, "Log x axis").check();
  await expect(page.getByRole("img", { name: /y from 2 to 9, against x from 1 to 6 on a log scale/ })).toBeVisible();
  await expect(getCheckbox(page, "Log scale")).not.toBeChecked();
  await expectMetric(page, "red-mse", 1.125);
});

test("the graph to hand in has the user's labels, and is copied and saved", async ({ page }) => {
  await openFile(page, "beer.csv", CALIBRATION_CSV);
  await expectMetric(page, "best-intercept", 0.0038);
  await clickMenuItem(page, "Export", "Graph to hand in");
  await expect(getTextbox(page, "Title")).toHaveAttribute("placeholder", "Absorbance against Concentration");
  const getPreviewDataUrl = () => page.getByRole("img", { name: "Preview of the graph" }).evaluate((canvas) => canvas.toDataURL());
  const before = await getPreviewDataUrl();
  await enterText(page, "Title", "Copper <b>standards</b>");
  await enterText(page, "y axis label", "A at 635 nm");
  await enterText(page, "x axis to", "20");
  await expect.poll(getPreviewDataUrl).not.toBe(before);
  await getButton(page, "Copy picture").click();
  await expect(page.getByRole("dialog").getByRole("status")).toHaveText("Picture copied.");
  expect(await page.evaluate(async () => (await navigator.clipboard.read())[0].types)).toEqual(["image/png"]);
  const [download] = await Promise.all([page.waitForEvent("download"), getButton(page, "Save SVG").click()]);
  const svg = readFileSync(await download.path(), "utf8");
  for (const expectedText of ["Copper &lt;b&gt;standards", "A at 635 nm", "\n20\n", "y = 0.051529x + 0.0038", "R² = 0.99909"]) expect(svg).toContain(expectedText);
  expect(svg).not.toContain("beer");
});

test("a quadratic far from zero is reported and held in plain x, with one exponent", async ({ page }) => {
  const rows = [29.13, 29.31, 29.55, 29.82, 30.15, 30.49, 30.91].map((y, index) => `${300 + 20 * index},${y}`);
  await openFile(page, "heat.csv", ["T (K),C (J)", ...rows].join("\n"));
  await expectMetric(page, "best-slope", 0.0148214, 6);
  await getCombobox(page, "Model").selectOption("Polynomial");
  await expectMetric(page, "best-a1", -0.02417857, 7);
  await expect(page.locator(".best-card")).toContainText("(5.42 ± 0.23) × 10⁻⁵ J/K²");
  await getButton(page, "Hold a parameter").click();
  await enterText(page, "Hold a1 at", "-0.02417857");
  await expectMetric(page, "best-a0", 31.50619, 4);
  await enterText(page, "Hold a0 at", "0");
  await enterText(page, "Hold a2 at", "0");
  await expect(page.locator(".best-card")).toContainText("worse than always guessing the mean");
});
