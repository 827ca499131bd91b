import { expect } from "./test.js";

/** Sets the "Open file" input to a file with `name` and `content`. */
export function openFile(page, name, content) {
  return page.getByLabel("Open file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
}

export function expectPointCount(page, count) {
  return expect(page.locator("#point-count")).toHaveAttribute("value", String(count));
}

/** Returns a CSV of `rowCount` points on y = 2x + 1, with 50 added to every tenth y. */
export function createCsvWithOutliers(rowCount) {
  const formatRow = (_, index) => `${index / 8},${index / 4 + 1 + (index % 10 === 5 ? 50 : 0)}`;
  return ["x,y", ...Array.from({ length: rowCount }, formatRow)].join("\n");
}

export function getSelectedOption(page, name) {
  return page.getByRole("combobox", { name, exact: true }).locator("option:checked");
}

export async function expectSlope(page, slope) {
  await page.getByRole("checkbox", { name: "Best fit" }).check();
  await expect.poll(async () => Number(await page.locator("#best-slope").getAttribute("value"))).toBeCloseTo(slope, 9);
}

/** Pastes `text` through the browser's clipboard. */
export async function pasteText(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Selects a table on another page and copies it, which puts both its HTML and its text on the clipboard. */
export async function copyAsSpreadsheet(page, rows) {
  const sourcePage = await page.context().newPage();
  await sourcePage.setContent(`<table>${rows.map((cells) => `<tr><td>${cells.join("<td>")}`).join("")}</table>`);
  await sourcePage.keyboard.press("ControlOrMeta+A");
  await sourcePage.keyboard.press("ControlOrMeta+C");
  await sourcePage.close();
}
