// Tests of "Filter rows".
import { expectPointCount, openFile } from "./support/files.js";
import { clickMenuItem, enterText, expectMetric, getButton, getCheckbox, getCombobox, getTextbox } from "./support/fit.js";
import { expectAccessible, getShareLink } from "./support/saving.js";
import { expect, test } from "./support/test.js";

// The females of 2009 are on y = 2x.
const CSV = `length (cm),mass (g),year,sex
1.5,3,2009,female
2.5,9,2009,male
3.5,7,2009,female
4.5,1,2008,male
5.5,3,2008,female
6.5,13,2009,female
7.5,15,2009,female
8.5,4,2008,male`;

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await openFile(page, "birds.csv", CSV);
  await getCombobox(page, "x column").selectOption("length (cm)");
  await getCombobox(page, "y column").selectOption("mass (g)");
  await getButton(page, "Filter rows").click();
});

test("a typed condition and the checkboxes edit one filter", async ({ page }) => {
  await enterText(page, "Row filter", "sex = femal");
  await expect(page.getByRole("alert").filter({ hasText: "Choose from: female, male" })).toBeVisible();
  await enterText(page, "Row filter", "year=2009 and sex=female");
  await expectMetric(page, "best-slope", 2);
  await expect(page.locator(".row-count")).toContainText("4 rows filtered out");
  await expect(getTextbox(page, "Row filter")).toHaveValue("year=2009 and sex=female");
  await expect(getCheckbox(page, "male")).not.toBeChecked();
  await expectAccessible(page);
  await getCheckbox(page, "male").check();
  await expect(getTextbox(page, "Row filter")).toHaveValue("year = 2009");
  await expectPointCount(page, 5);
  await getButton(page, "Undo").click();
  await expectPointCount(page, 4);
  await enterText(page, "Row filter", "x > 5");
  await clickMenuItem(page, "Data", "Swap x and y");
  await expect(getTextbox(page, "Row filter")).toHaveValue("length > 5 cm");
});

test("a reload keeps the filter, and a link has only the rows that pass", async ({ page, browser }) => {
  await enterText(page, "Row filter", "year = 2009 and sex = female");
  await expectPointCount(page, 4);
  const link = await getShareLink(page);
  await page.reload();
  await expect(page.locator(".row-count")).toContainText("4 rows filtered out");

  const recipient = await browser.newPage();
  await recipient.goto(link);
  await expectMetric(recipient, "best-slope", 2);
  await expect(recipient.locator(".row-count")).toHaveText("4 points");
  await expect(getCombobox(recipient, "x column").locator("option")).toHaveCount(2);
  await recipient.close();
});

test("checkboxes that are clicked before many rows are refitted all take effect", async ({ page }) => {
  const formatRow = (_, index) => `${index},${index % 7},${index % 11},${index % 13},${index % 17},${"ABCD"[index % 4]}`;
  await openFile(page, "sites.csv", ["x,y1,y2,y3,y4,site", ...Array.from({ length: 120_000 }, formatRow)].join("\n"));
  await expectPointCount(page, 120_000);
  const clickAtOnce = async (names) => {
    const checkboxes = await Promise.all(names.map((name) => getCheckbox(page, name).elementHandle()));
    await page.evaluate((elements) => elements.forEach((element) => element.click()), checkboxes);
  };
  await clickAtOnce(["A", "B"]);
  await expectPointCount(page, 60_000);
  await getCombobox(page, "Group by").selectOption("several y columns");
  await expectPointCount(page, 240_000);
  await clickAtOnce(["y2", "y3"]);
  await expectPointCount(page, 120_000);
});
