import { AxeBuilder } from "@axe-core/playwright";
import {
  BLUE, clickMenuItem, enterText, expectMetric, findColourClusters, getButton, getCheckbox, getMetric, getPlot, getSixPointsTransform,
  getSlider, getThumbPosition, openSection, selectPreset, swipeTouch,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

const MOORE_MSE_THRESHOLD = 1.05 * 0.4785313836;

test.beforeEach(({ page }) => page.goto("./"));

async function tabToElement(page, target) {
  for (let pressCount = 0; pressCount < 80; pressCount++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error("The target was not focused after 80 Tab presses");
}

async function expectNoAxeViolations(page) {
  const { violations } = await new AxeBuilder({ page }).options({ rules: { "target-size": { enabled: true } } }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe reports no violations in Fit, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await expectMetric(page, "red-mse", 1.125);
    await expectNoAxeViolations(page);
    await selectPreset(page, "Moore");
    for (const name of ["Predict", "Report", "Residuals", "Compare models", "Error landscape"]) await openSection(page, name);
    await enterText(page, "Predict y at x", "2030");
    for (const name of ["Best fit", "Least absolute error", "Residual plot", "Mean square"]) await getCheckbox(page, name).check();
    await page.getByLabel("Test set").selectOption({ index: 1 });
    await getButton(page, "Step").click();
    await getPlot(page).press("n");
    await expectNoAxeViolations(page);
    await selectPreset(page, "Pendulum");
    await page.getByLabel("Model").selectOption("Your own");
    await enterText(page, "Formula", "a x +");
    await expectNoAxeViolations(page);
    for (const [menu, menuItem] of [["Data", "Add a column"], ["Export", "Graph to hand in"]]) {
      await clickMenuItem(page, menu, menuItem);
      await expectNoAxeViolations(page);
      await getButton(page, "Close").click();
    }
  });
}

test("the keyboard alone brings Moore's green line within 5% of the best", async ({ page }) => {
  await tabToElement(page, page.getByLabel("Data set"));
  await page.keyboard.press("ArrowDown");
  await expectMetric(page, "green-mse", 3.4818104085);
  await tabToElement(page, getSlider(page, "Green slope"));
  for (let press = 0; press < 10; press++) await page.keyboard.press("Shift+ArrowRight");
  await tabToElement(page, getSlider(page, "Green intercept"));
  for (let press = 0; press < 13; press++) await page.keyboard.press("PageDown");
  expect(await getMetric(page, "green-mse")).toBeLessThan(MOORE_MSE_THRESHOLD);
  await expect(page.getByRole("status").filter({ hasText: "Green: ln y = 7.7 + 0.35x, MSE of ln y = 0.48" })).toHaveCount(1);
});

test("every checkbox keeps the focus when it is toggled", async ({ page }) => {
  await openSection(page, "Residuals");
  for (const name of ["Squares", "Best fit", "Log scale", "Residual plot", "Mean square", "Least absolute error", "Use row 2", "Show red line"]) {
    await getCheckbox(page, name).focus();
    const wasChecked = await getCheckbox(page, name).isChecked();
    await page.keyboard.press("Space");
    await expect(getCheckbox(page, name)).toBeChecked({ checked: !wasChecked });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await expect(getCheckbox(page, name)).toBeFocused();
  }
});

test("arrow keys continue from a value between two steps", async ({ page }) => {
  await getCheckbox(page, "Best fit").check();
  await getButton(page, "Use for red").click();
  await getSlider(page, "Red slope").press("ArrowRight");
  await expect(getSlider(page, "Red slope")).toHaveValue("1.38");
  await getSlider(page, "Red intercept").press("ArrowLeft");
  await expect(getSlider(page, "Red intercept")).toHaveValue("0.53");
});

test("the keyboard chooses, moves, adds and deletes points, and moves a mark", async ({ page }) => {
  await getSixPointsTransform(page);
  await getButton(page, "Move points").press("Enter");
  await getPlot(page).focus();
  await page.keyboard.type("nnp");
  await expect(page.locator(".tooltip")).toContainText("Point 1");
  await page.keyboard.press("Shift+ArrowUp");
  await expect(page.locator(".tooltip")).toContainText(/x = 1, y = (2\.9|3)/);
  await page.keyboard.press("Delete");
  await expectMetric(page, "red-mse", 6.5 / 5);
  await page.keyboard.press("a");
  await expect(page.locator(".tooltip")).toContainText("x = 3.5, y = 5");
  await tabToElement(page, page.locator("summary", { hasText: "Error landscape" }));
  await page.keyboard.press("Enter");
  await tabToElement(page, page.getByRole("application", { name: "Green mark" }));
  await page.keyboard.press("Shift+ArrowRight");
  await expect(getSlider(page, "Green slope")).toHaveValue("1.1");
});

test("charts follow the dark colour scheme, and scale with a large viewport", async ({ page }) => {
  await getSixPointsTransform(page);
  const getCanvasDataUrl = () => page.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());
  const lightDataUrl = await getCanvasDataUrl();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(async () => (await getCanvasDataUrl()) === lightDataUrl).toBe(false);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await expect(getPlot(page)).toHaveCSS("font-size", /^19\./);
  expect((await getPlot(page).boundingBox()).height).toBeGreaterThan(750);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test("touch input brings Moore's green line within 5% of the best, with the plot in the viewport", async ({ page }) => {
    await selectPreset(page, "Moore");
    await page.locator("#green-mse").tap();
    for (const [name, targetValue] of [["Green slope", 0.352], ["Green intercept", 7.6]]) {
      const sliderInput = getSlider(page, name);
      await sliderInput.evaluate((input) => input.scrollIntoView({ block: "end" }));
      await expect(page.locator("canvas").first()).toBeInViewport({ ratio: 0.99 });
      await swipeTouch(page, await getThumbPosition(sliderInput), await getThumbPosition(sliderInput, 0));
      await swipeTouch(page, await getThumbPosition(sliderInput), await getThumbPosition(sliderInput, targetValue));
    }
    expect(await getMetric(page, "green-mse")).toBeLessThan(MOORE_MSE_THRESHOLD);
  });

  test("dragging a point does not scroll the page, and swiping elsewhere does", async ({ page }) => {
    await getButton(page, "Move points").tap();
    await page.evaluate(() => scrollTo(0, 0));
    const toScreen = await getSixPointsTransform(page);
    await swipeTouch(page, toScreen(4, 4), toScreen(4, 8));
    await expect(page.getByRole("textbox", { name: "y, row 4" })).toHaveValue(/^(7\.9|8|8\.1)$/);
    expect(await page.evaluate(() => scrollY)).toBe(0);
    await swipeTouch(page, toScreen(6, 1), toScreen(6, 6));
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(20);
  });

  test("a touch drag on a Moore data point moves the line, not the point", async ({ page }) => {
    await selectPreset(page, "Moore");
    const findPointCentres = () => findColourClusters(page.locator("canvas").first(), BLUE);
    await expect.poll(async () => (await findPointCentres()).length).toBeGreaterThan(8);
    const [initialMse, minMse] = [await getMetric(page, "red-mse"), await getMetric(page, "red-scatter")];
    for (const point of (await findPointCentres()).slice(2, 7)) await swipeTouch(page, point, { x: point.x, y: point.y - 12 });
    expect(await getMetric(page, "red-mse")).not.toBe(initialMse);
    expect(await getMetric(page, "red-scatter")).toBe(minMse);
  });

  for (const view of ["Fit", "Score", "Learn"]) {
    test(`${view} does not scroll sideways, and its controls meet the minimum touch target size`, async ({ page }) => {
      await page.getByRole("link", { name: view, exact: true }).click();
      await expect(page.locator("main canvas").first()).toBeAttached();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
      const undersizedControls = await page.locator("button, select, input, summary, nav a, .mark").evaluateAll((controls) =>
        controls
          .map((control) => [control.outerHTML.slice(0, 120), (control.closest("label") ?? control).getBoundingClientRect()])
          .filter(([, { width, height }]) => width > 0 && Math.min(width, height) < 43.5)
          .map(([html]) => html),
      );
      expect(undersizedControls).toEqual([]);
    });
  }
});

test("deleting the last row leaves the focus in the table", async ({ page }) => {
  await getButton(page, "Delete row 6").press("Enter");
  await expectMetric(page, "point-count", 5);
  await expect(page.getByRole("group", { name: "The arithmetic" })).toBeFocused();
});
