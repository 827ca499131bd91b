import AxeBuilder from "@axe-core/playwright";
import { expectPointCount, openFile } from "./support/files.js";
import { expect, test } from "./support/test.js";

/** Whether the plot has a pixel of each group's hue: blue, orange and purple. */
const findGroupHues = (canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const hues = [false, false, false];
  for (let index = 0; index < data.length; index += 4) {
    const [red, green, blue] = data.subarray(index, index + 3);
    hues[0] ||= blue > green + 40 && green > red + 30;
    hues[1] ||= red > green + 40 && green > blue + 30;
    hues[2] ||= blue > red + 20 && red > green + 40;
  }
  return hues;
};

test("a group's name hides and shows it, by pointer and by keyboard", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("combobox", { name: "Data set" }).selectOption({ label: "Enzyme" });
  const legend = page.getByRole("group", { name: "Groups shown" });
  const [control, inhibitor] = ["Control", "Inhibitor"].map((name) => legend.getByRole("button", { name }));
  await inhibitor.click();
  await expectPointCount(page, 6);
  await expect(inhibitor).toHaveAttribute("aria-pressed", "false");
  await expect(control).toBeDisabled();
  expect((await new AxeBuilder({ page }).include(".group-legend").analyze()).violations).toEqual([]);
  await inhibitor.press("Enter");
  await expectPointCount(page, 12);
});

test("replicates are drawn as means, and the fit stays the same", async ({ page }) => {
  await page.goto("./");
  await openFile(page, "trials.csv", "x,y\n1,2\n1,4\n2,5\n2,9\n3,10\n3,11\n");
  await expectPointCount(page, 6);
  const expectedMse = await page.locator("#best-mse[value]").getAttribute("value");
  await page.getByRole("combobox", { name: "Uncertainty column" }).selectOption({ label: "SD of replicates" });
  await expect(page.locator(".plot-note")).toContainText("mean ± SD of 2 readings. The fit uses all 6 readings.");
  await expect(page.locator("#best-mse")).toHaveAttribute("value", expectedMse);
});

test("changes that interrupt the grouping of many rows give the last one's fit and picture", async ({ page }) => {
  const formatRow = (_, index) => `${index},${index * (1 + (index % 3))},${"ABC"[index % 3]}`;
  await page.goto("./");
  await openFile(page, "sites.csv", ["x,y,site", ...Array.from({ length: 300_000 }, formatRow)].join("\n"));
  await expectPointCount(page, 300_000);
  const groupBy = page.getByRole("combobox", { name: "Group by" });
  for (const label of ["site", "none", "site"]) await groupBy.selectOption({ label });
  await page.getByRole("group", { name: "Groups shown" }).getByRole("button", { name: "C" }).click();
  await expectPointCount(page, 200_000);
  await expect.poll(async () => Number(await page.locator("#group-2-slope").getAttribute("value"))).toBeCloseTo(2, 9);

  const getHues = () => page.locator("canvas").first().evaluate(findGroupHues);
  await expect.poll(getHues).toEqual([true, true, false]);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect.poll(getHues).toEqual([true, true, true]);
  await expectPointCount(page, 300_000);
});
