// Tests of derived quantities, unknowns and the bootstrap.
import { openFile } from "./support/files.js";
import { enterText, expectMetric, getButton, getCheckbox, getCombobox, getMetric, getTextbox, openSection, selectPreset } from "./support/fit.js";
import { expect, test } from "./support/test.js";

const CALIBRATION_CSV = "Concentration (mg/L),Absorbance\n2,0.109\n4,0.204\n6,0.318\n8,0.411\n10,0.527\n12,0.618\n,0.15\n";

test.beforeEach(({ page }) => page.goto("./"));

test("a derived quantity is added, named and removed, and unknowns are filled in", async ({ page }) => {
  await openFile(page, "beer.csv", CALIBRATION_CSV);
  await expect(page.locator("#best-slope")).toBeVisible();
  await openSection(page, "Predict");
  await enterText(page, "Find x at y", "0.35, 0.58");
  await expect(page.locator(".unknowns tbody tr")).toHaveText([/0\.35.*6\.72 ± 0\.14 mg\/L/, /0\.58.*11\.18 ± 0\.15/, /Row 7.*2\.84 ± 0\.15/]);
  await openSection(page, "Report");
  await enterText(page, "Derived formula", "-intercept/slop");
  await expect(page.locator(".derived").getByRole("alert")).toContainText("no parameter called “slop”");
  await enterText(page, "Derived formula", "-intercept/slope");
  await expectMetric(page, "derived-1", -0.073745, 5);
  await expectMetric(page, "derived-1-se", 0.118763, 5);
  await expect(getTextbox(page, "Derived formula")).toHaveValue("");
  await getButton(page, "Edit").click();
  await enterText(page, "Quantity name", "Blank");
  await expect(page.locator(".derived li")).toContainText("Blank = −intercept/slope");
  await getButton(page, "Remove").click();
  await expect(page.locator("#derived-1")).toHaveCount(0);
  await getButton(page, "Undo").click();
  await expectMetric(page, "derived-1", -0.073745, 5);
});

test("a double click on Add adds one derived quantity, and opens no editor", async ({ page }) => {
  await openFile(page, "beer.csv", CALIBRATION_CSV);
  await expect(page.locator("#best-slope")).toBeVisible();
  await openSection(page, "Report");
  await getTextbox(page, "Derived formula").fill("1/slope");
  await getButton(page, "Add").dblclick({ delay: 100 });
  await expect(page.locator(".derived li")).toHaveCount(1);
  await expect(page.locator(".derived-editor")).toHaveCount(0);
});

test("the bootstrap gives percentile intervals and a histogram, and follows the model", async ({ page }) => {
  await selectPreset(page, "Penguins");
  await openSection(page, "Report");
  await getCheckbox(page, "Bootstrap").check();
  await expectMetric(page, "bootstrap-slope-low", 46.87, 0);
  await expectMetric(page, "bootstrap-slope-high", 52.53, 0);
  await getCombobox(page, "Histogram of").selectOption("Intercept");
  await expect(page.getByRole("img", { name: /^Histogram of Intercept/ })).toBeVisible();
  await getCombobox(page, "Model").selectOption("Power");
  await expect.poll(() => getMetric(page, "bootstrap-slope-high")).toBeLessThan(3);
  await getCheckbox(page, "Bootstrap").uncheck();
  await expect(page.locator("#bootstrap-slope-low")).toHaveCount(0);
});
