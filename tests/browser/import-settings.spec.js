import { resolve } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expectInitialView } from "./support/app.js";
import { expectPointCount, expectSlope, getSelectedOption, openFile } from "./support/files.js";
import { getButton } from "./support/fit.js";
import { expect, test } from "./support/test.js";

const CLASS_WORKBOOK = resolve(import.meta.dirname, "../import/files/class.xlsx");
const TWO_SHEETS = resolve(import.meta.dirname, "../import/files/two-tables.xlsx");
const MARKS_CSV = "Marks\n\nName,Hours,Mark\nAna,1.5,13\nBo,2.5,15\nCy,4.5,19\nDi,7,24\nKaikki,15.5,71\n\nLoad,Sag\n7,8\n9,11\n";

const getCombobox = (page, name) => page.getByRole("combobox", { name, exact: true });

async function setRow(page, name, row) {
  await page.getByRole("spinbutton", { name }).fill(row);
  await page.keyboard.press("Enter");
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await expectInitialView(page);
});

test("a row of totals is excluded, counted, preserved across a reload, and restored in one click", async ({ page }) => {
  await expect(getButton(page, "How it was read")).toHaveCount(0);
  await openFile(page, "marks.csv", MARKS_CSV);
  await expectPointCount(page, 4);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectSlope(page, 2);
  await page.reload();
  await page.getByText("1 row of totals left out").click();
  await expect(page.getByText("it holds the totals of other rows")).toBeVisible();
  await getButton(page, "Put back").click();
  await expectPointCount(page, 5);
  await getButton(page, "How it was read").click();
  await expect(page.getByRole("dialog")).toContainText("Line 1 was passed over: “Marks”");
});

test("the file's cells are shown, and its rows, table and units can be chosen", async ({ page }) => {
  await openFile(page, "marks.csv", MARKS_CSV);
  await getButton(page, "How it was read").click();
  await expect(page.getByRole("dialog").getByRole("row", { name: "Kaikki" })).toContainText("totals");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await setRow(page, "Last row", "6");
  await expectPointCount(page, 3);
  await page.getByRole("textbox", { name: "Unit of column B" }).fill("h");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("3 rows of 3 columns");
  await setRow(page, "First row", "9");
  await expect(page.getByRole("alert")).toContainText("No column of numbers");
  await getCombobox(page, "Table").selectOption({ index: 1 });
  await expectPointCount(page, 2);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await getButton(page, "Done").click();
  await expect(getButton(page, "How it was read")).toBeFocused();
  await getButton(page, "Undo").click();
  await expect(getSelectedOption(page, "x column")).toHaveText("Hours (h)");
  await getButton(page, "How it was read").click();
  await expect(page.getByRole("spinbutton", { name: "Last row" })).toHaveValue("6");
});

test("the header, the separator, the encoding and a column's type can be chosen", async ({ page }) => {
  await openFile(page, "doses.csv", Buffer.from("10;20 \xb5m\n1;4:30\n2;9:00\n3;13:30\n", "latin1"));
  await getButton(page, "How it was read").click();
  await setRow(page, "Header row", "1");
  await getCombobox(page, "Encoding").selectOption("Western (Windows)");
  await getCombobox(page, "Kind of column B").selectOption("Time m:ss");
  await getCombobox(page, "Unit of column B").selectOption("s");
  await expect(getCombobox(page, "Separator")).toHaveText(/Semicolon/);
  await getButton(page, "Done").click();
  await expect(getSelectedOption(page, "y column")).toHaveText("20 µm (s)");
  await expectSlope(page, 270);
});

test("a workbook opens on its table, and a sheet without one is rejected", async ({ page }) => {
  await page.getByLabel("Open file").setInputFiles(CLASS_WORKBOOK);
  await expectPointCount(page, 4);
  await page.getByText("1 row skipped").click();
  await expect(page.getByText("Arm span holds “absent”")).toBeVisible();
  await getButton(page, "How it was read").click();
  await getCombobox(page, "Sheet").selectOption("Notes");
  await expect(page.getByRole("alert")).toContainText("“Notes”");
  await expectPointCount(page, 4);
  await getButton(page, "Done").click();
  await getButton(page, "How it was read").click();
  await expect(getSelectedOption(page, "Sheet")).toHaveText("Measurements");
});

test("switching sheets keeps edits, and undo goes back a sheet", async ({ page }) => {
  await page.getByLabel("Open file").setInputFiles(TWO_SHEETS);
  await expectPointCount(page, 3);
  await getButton(page, "Delete row 1").click();
  await getButton(page, "How it was read").click();
  await getCombobox(page, "Sheet").selectOption("Autumn");
  await expectPointCount(page, 4);
  await getCombobox(page, "Sheet").selectOption("Spring");
  await expectPointCount(page, 2);
  await expect(getSelectedOption(page, "Sheet")).toHaveText("Spring");
  await getButton(page, "Done").click();
  await getButton(page, "Undo").click();
  await expectPointCount(page, 4);
});

test("rows and columns can be swapped from the Data menu, and back in the dialog", async ({ page }) => {
  await openFile(page, "across.csv", "Time,1,2,4,8\nDistance,3,6,12,24\n");
  await expectPointCount(page, 4);
  await getButton(page, "Data").click();
  await getButton(page, "Swap rows and columns").click();
  await expectPointCount(page, 2);
  await getButton(page, "How it was read").click();
  await page.getByRole("checkbox", { name: "Swap rows and columns" }).click();
  await expectPointCount(page, 4);
  await expectSlope(page, 3);
});

test("the encoding is detected with the region of the browser's locale", async ({ page }) => {
  await openFile(page, "cells.csv", Buffer.from("Length (\xb5m),Volume (cm\xb3)\r\n120,1.85\r\n185,2.89\r\n", "latin1"));
  await expect(getSelectedOption(page, "x column")).toHaveText("Length (µm)");
  await expect(getSelectedOption(page, "y column")).toHaveText("Volume (cm³)");
});

const UNEVEN_CSV = "Load,Sag\n1,3,ok,50\n2,5,ok,61\n4,9,ok,77\n7,15,ok,80\n";
const getGridCell = (page, name) => page.getByRole("gridcell", { name, exact: true });

test("a rejected file opens from cells that are selected by dragging", async ({ page }) => {
  await openFile(page, "uneven.csv", UNEVEN_CSV);
  await expect(page.getByRole("alert")).toContainText("was not opened");
  await getButton(page, "How it was read").click();
  await getGridCell(page, "Load").hover();
  await page.mouse.down();
  await getGridCell(page, "9").hover();
  await page.mouse.up();
  await expectPointCount(page, 3);
  await expect(page.getByRole("textbox", { name: "Cells" })).toHaveValue("A1:B4");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await getButton(page, "Done").click();
  await expectSlope(page, 2);
});

test("cells can be selected by keyboard, or typed as a range and swapped", async ({ page }) => {
  await openFile(page, "plate.csv", "Gain,80,2,7\nWell,4,5,1\nTime,1,2,4\nSignal,3,6,12\n");
  await getButton(page, "How it was read").click();
  await page.getByRole("grid").focus();
  for (const key of ["Control+Home", "ArrowRight", "Shift+ArrowRight", "Control+Shift+ArrowDown", "Enter"]) {
    await page.keyboard.press(key);
  }
  const cells = page.getByRole("textbox", { name: "Cells" });
  await expect(cells).toHaveValue("B1:C4");
  await expectPointCount(page, 4);
  await page.getByRole("checkbox", { name: "Swap rows and columns" }).click();
  await expectPointCount(page, 2);
  await cells.fill("a3:d4");
  await cells.press("Enter");
  await expectPointCount(page, 3);
  await expect(getCombobox(page, "Kind of row 4")).toBeVisible();
  await getButton(page, "Done").click();
  await expectSlope(page, 3);
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true });

  test("two taps select opposite corners", async ({ page }) => {
    await openFile(page, "uneven.csv", UNEVEN_CSV);
    await getButton(page, "How it was read").click();
    await getGridCell(page, "Load").tap();
    await getGridCell(page, "15").tap();
    await expectPointCount(page, 4);
  });
});
