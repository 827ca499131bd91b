// Tests of how a typed formula is read, and of the alternative readings.
import { openFile } from "./support/files.js";
import { clickMenuItem, enterText, expectMetric, getButton, getCombobox, getTextbox } from "./support/fit.js";
import { expect, test } from "./support/test.js";

function createCsv(header, xValues, computeY) {
  return [header, ...xValues.map((x) => `${x},${computeY(x)}`)].join("\n");
}

test.beforeEach(({ page }) => page.goto("./"));

test("a divisor is stacked, and its other reading takes one click", async ({ page }) => {
  const computeRate = (temperature) => 2e8 * Math.exp(-52622 / (8.314 * temperature));
  await openFile(page, "rates.csv", createCsv("T (K),Rate (1/s)", [290, 300, 310, 320, 330], computeRate));
  await expect(getCombobox(page, "x column")).toBeVisible();
  await getCombobox(page, "Model").selectOption("Your own");
  await enterText(page, "Formula", "A e^(-E/8.314T)");
  await expectMetric(page, "best-E", 52622, 4);
  await expect(page.locator(".understood")).toHaveText("Read as y = A·e^(−E/(8.314x)), with x for T");
  const [numerator, denominator] = await Promise.all(
    [0, 1].map((index) => page.locator(".understood .fraction > span").nth(index).boundingBox()),
  );
  expect(denominator.y).toBeGreaterThan(numerator.y + numerator.height / 2);

  await getButton(page, "Read as y = A·e^(−(E/8.314)·x)").click();
  await expect(getTextbox(page, "Formula")).toHaveValue("A e^(-E/8.314*T)");
  await getButton(page, "Undo").click();
  await expect(getTextbox(page, "Formula")).toHaveValue("A e^(-E/8.314T)");
  await expectMetric(page, "best-E", 52622, 4);
});

test("a calculated column reads an angle in degrees, and offers radians", async ({ page }) => {
  const computeForce = (angle) => 3 * Math.sin((angle * Math.PI) / 180);
  await openFile(page, "slope.csv", createCsv("r (°),F (N)", [10, 20, 30, 45, 60], computeForce));
  await expect(getCombobox(page, "x column")).toBeVisible();
  await clickMenuItem(page, "Data", "Add a column");
  await getTextbox(page, "Column formula").fill("sin(r)");
  await expect(page.locator(".understood")).toHaveText("Read as sin(r°)");
  await getButton(page, "Read as sin(r rad)").click();
  await expect(getTextbox(page, "Column formula")).toHaveValue("sin(r rad)");
  await getButton(page, "Read as sin(r°)").click();
  await getButton(page, "Add").click();
  await expectMetric(page, "best-slope", 3);
});
