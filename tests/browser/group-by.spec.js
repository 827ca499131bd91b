// Tests of Group by, the table of parameters by group, and shared parameters.
import { openFile } from "./support/files.js";
import { enterText, expectMetric, getButton, getCheckbox, getCombobox, getMetric, getTextbox, openSection } from "./support/fit.js";
import { expect, test } from "./support/test.js";

const SUBSTRATE = [0.5, 1, 2, 4, 8, 16];
const RATES = { Control: [19.6, 33.9, 49.2, 67.5, 79.1, 89.6], Inhibitor: [8.1, 14.0, 25.6, 39.4, 57.8, 72.1] };

test.beforeEach(({ page }) => page.goto("./"));

async function openEnzymeFile(page, lines) {
  await openFile(page, "enzyme.csv", lines.join("\n"));
  await expect(page.locator("#best-slope")).toBeVisible();
  await getCombobox(page, "Model").selectOption({ label: "Michaelis–Menten" });
}

const expectMetricNear = (page, id, expected, digits) => expect.poll(() => getMetric(page, id)).toBeCloseTo(expected, digits);

test("the offer groups a file, and a shared parameter is tested, held and undone", async ({ page }) => {
  const rows = Object.entries(RATES).flatMap(([name, rates]) => rates.map((rate, index) => `${SUBSTRATE[index]},${rate},${name}`));
  await openEnzymeFile(page, ["Substrate (mM),Rate (µmol/min),Treatment", ...rows]);
  await getButton(page, "Group by Treatment").click();
  await expectMetricNear(page, "group-2-Km", 5.851416, 5);
  await expectMetricNear(page, "groups-f", 1139.465, 2);
  await expect(page.locator(".row-count")).toContainText("12 points in 2 groups");
  await getCheckbox(page, "Share Vmax").check();
  await expectMetricNear(page, "best-Vmax-se", 0.81164, 4);
  await expectMetricNear(page, "groups-p", 0.494821, 5);
  await expect(page.locator(".best-card")).toContainText("The groups may well share Vmax.");
  await expect(getTextbox(page, "Hold Vmax at")).toHaveCount(0);
  await getButton(page, "Hold a parameter").click();
  await enterText(page, "Hold Vmax at", "100");
  await expectMetric(page, "best-Vmax", 100);
  await getButton(page, "Undo").click();
  await openSection(page, "Predict");
  await enterText(page, "Predict y at x", "4");
  await expectMetricNear(page, "group-2-predicted-y", 39.9895, 3);
});

test("several y columns are fitted as groups", async ({ page }) => {
  const rows = SUBSTRATE.map((x, index) => `${x},${RATES.Control[index]},${RATES.Inhibitor[index]}`);
  await openEnzymeFile(page, ["Substrate (mM),Trial 1,Trial 2", ...rows]);
  await getCombobox(page, "Group by").selectOption("several y columns");
  await expectMetricNear(page, "group-1-Km", 2.022016, 5);
  await expectMetric(page, "point-count", 12);
  await getCombobox(page, "Group by").selectOption("none");
  await expectMetric(page, "point-count", 6);
});
