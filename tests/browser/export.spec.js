import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { createCsvWithOutliers, expectPointCount, openFile } from "./support/files.js";
import { expect, test } from "./support/test.js";

async function downloadExport(page, format) {
  await page.getByText("Export", { exact: true }).click();
  const downloadPromise = page.waitForEvent("download");
  await page.getByRole("button", { name: `as ${format}` }).click();
  const download = await downloadPromise;
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** Returns the image's width, the RGBA of its last pixel, and its counts of red and blue pixels. */
async function analyseImage(page, bytes, type) {
  // MSE Lab's content security policy would block the blob image.
  const blankPage = await page.context().newPage();
  const imageStats = await blankPage.evaluate(
    async ([base64, type]) => {
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], { type }));
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      const imageStats = { width: image.width, corner: [...data.slice(-4)], red: 0, blue: 0 };
      for (let byteOffset = 0; byteOffset < data.length; byteOffset += 4) {
        imageStats.red += data[byteOffset] - data[byteOffset + 2] > 100;
        imageStats.blue += data[byteOffset + 2] - data[byteOffset] > 70;
      }
      return imageStats;
    },
    [bytes.toString("base64"), type],
  );
  await blankPage.close();
  return imageStats;
}

for (const [format, type, width] of [
  ["PNG", "image/png", 1520],
  ["SVG", "image/svg+xml", 760],
]) {
  test(`the ${format} shows few or many points, on white even in dark mode`, async ({ page }) => {
    await page.emulateMedia({ colorScheme: "dark" });
    await page.goto("./");
    const smallExport = await downloadExport(page, format);
    expect(smallExport.name).toBe(`six-points-mse.${format.toLowerCase()}`);
    await openFile(page, "many.csv", createCsvWithOutliers(30_000));
    await expectPointCount(page, 30_000);
    await page.getByLabel("Show red line").check();
    for (const { bytes } of [smallExport, await downloadExport(page, format)]) {
      const imageStats = await analyseImage(page, bytes, type);
      expect(imageStats).toMatchObject({ width, corner: [255, 255, 255, 255] });
      expect(imageStats.red).toBeGreaterThan(500);
      expect(imageStats.blue).toBeGreaterThan(300);
    }
  });
}

test("the CSV has every row, and lines that only the worker can find", async ({ page }) => {
  await page.goto("./");
  await openFile(page, "many.csv", createCsvWithOutliers(30_000));
  await expectPointCount(page, 30_000);
  await page.locator("summary", { hasText: "Residuals" }).click();
  for (const name of ["Show red line", "Least absolute error"]) await page.getByRole("checkbox", { name }).check();
  const rows = (await downloadExport(page, "CSV")).bytes.toString().split("\n").map((line) => line.split(","));
  const getSummaryCell = (label, column) => rows.find((row) => row[0] === label)[rows[0].indexOf(column)];
  expect(rows[30_000][0]).toBe("30000");
  await expect(page.locator("#red-mse")).toHaveAttribute("value", getSummaryCell("MSE", "Red squared error"));
  expect(Number(getSummaryCell("MAE", "Least MAE squared error"))).toBeCloseTo(5, 6);
});

test("the xlsx is offered before the CSV, and MSE Lab reads its numbers back", async ({ page }) => {
  await page.goto("./");
  await page.getByText("Export", { exact: true }).click();
  await expect(page.getByRole("button", { name: "Arithmetic as" })).toHaveText([/xlsx/, /CSV/]);
  await page.keyboard.press("Escape");
  const { name, bytes } = await downloadExport(page, "xlsx");
  expect(name).toBe("six-points-mse.xlsx");
  await openFile(page, name, bytes);
  await expect(page.getByRole("button", { name: "How it was read" })).toBeVisible();
  await expectPointCount(page, 6);
});

test("Score exports all three", async ({ page }) => {
  await page.goto("./#score");
  expect((await downloadExport(page, "CSV")).bytes.toString()).toMatch(/^MSE,+270000000,$/m);
  expect((await downloadExport(page, "SVG")).bytes.toString()).toContain("MSE = 270,000,000 $²");
  expect((await analyseImage(page, (await downloadExport(page, "PNG")).bytes, "image/png")).blue).toBeGreaterThan(300);
});

test("the menu works by keyboard, and fits a narrow screen", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto("./");
  await page.getByRole("button", { name: "More", exact: true }).press("Enter");
  const menu = page.getByRole("button", { name: "Export", exact: true });
  const menuItem = page.getByRole("button", { name: "Graph to hand in" });
  await menu.press("Enter");
  await expect(menuItem).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(menuItem).toBeFocused();
  await expect(menuItem).toBeInViewport({ ratio: 1 });
  expect(await menuItem.evaluate((button) => button.scrollWidth - button.clientWidth)).toBe(0);
  expect((await new AxeBuilder({ page }).include(".menu-panel").analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(menuItem).toBeHidden();
  await expect(menu).toBeFocused();
});

test("the graph's optional parts can be left out, and the choice survives a reload", async ({ page }) => {
  const openGraphDialog = async () => {
    await page.getByText("Export", { exact: true }).click();
    await page.getByRole("button", { name: "Graph to hand in" }).click();
    return page.getByRole("group", { name: "Include" });
  };
  await page.goto("./");
  const parts = await openGraphDialog();
  for (const name of ["MSE", "Caption", "“Made with MSE Lab”"]) await parts.getByRole("checkbox", { name, exact: true }).uncheck();
  const getPreviewHeight = () => page.getByRole("img", { name: "Preview of the graph" }).evaluate((canvas) => canvas.height);
  const previousHeight = await getPreviewHeight();
  await parts.getByRole("checkbox", { name: "Residual plot" }).check();
  await expect.poll(getPreviewHeight).toBeGreaterThan(previousHeight);
  await page.reload();
  await expect((await openGraphDialog()).getByRole("checkbox", { checked: true })).toHaveAccessibleName("Residual plot");
  await page.keyboard.press("Escape");
  expect((await downloadExport(page, "SVG")).bytes.toString()).not.toContain("MSE");
});
