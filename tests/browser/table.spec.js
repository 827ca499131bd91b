import { expectInitialView, getRedSlopeSlider } from "./support/app.js";
import { copyAsSpreadsheet, expectPointCount, openFile, pasteText } from "./support/files.js";
import { getButton, waitForRedraw } from "./support/fit.js";
import { expect, test } from "./support/test.js";

const getCell = (page, name) => page.getByRole("textbox", { name, exact: true });
const getColumnValues = (page, name) => page.getByRole("textbox", { name: new RegExp(`^${name}, row`) }).evaluateAll((cells) => cells.map(({ value }) => value));

async function startTyping(page) {
  await page.getByRole("combobox", { name: "Data set" }).selectOption({ label: "Type your own…" });
  await getCell(page, "x, row 1").focus();
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await expectInitialView(page);
});

for (const key of ["Tab", "Enter"]) {
  test(`x ${key} y ${key} types every point, past the rows in the viewport`, async ({ page }) => {
    await startTyping(page);
    // With CPU throttling, key events arrive before the next row is rendered.
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    for (let x = 1; x <= 15; x++) {
      for (const value of [x, 2 * x]) {
        await page.keyboard.type(String(value));
        await page.keyboard.press(key);
      }
    }
    // Every key has arrived, so the buffered ones can be replayed at full speed.
    await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    await expectPointCount(page, 15);
    await expect(getCell(page, "y, row 15")).toHaveValue("30");
    await expect(getCell(page, "x, row 16")).toBeFocused();
  });
}

test("the focus moves to the new row when a whole row is typed before the table has handled its scroll event", async ({ page }) => {
  await startTyping(page);
  // Dispatches all events in one task, as happens when a slow render queues them.
  await page.evaluate(() => {
    document.querySelector(".rows").dispatchEvent(new Event("scroll"));
    for (const text of ["1", "2"]) {
      const input = Object.assign(document.activeElement, { value: text });
      input.dispatchEvent(new Event("input", { bubbles: true }));
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", bubbles: true, cancelable: true }));
    }
  });
  await expectPointCount(page, 1);
  await expect(getCell(page, "x, row 2")).toBeFocused();
});

test("units, currencies and dates can be typed, and headings take units", async ({ page }) => {
  await startTyping(page);
  for (const text of ["04.01.2024", "₹5", "11.01.2024", "7.25"]) {
    await page.keyboard.insertText(text);
    await page.keyboard.press("Tab");
  }
  await expectPointCount(page, 2);
  expect(await getColumnValues(page, "x")).toEqual(["2024-01-04", "2024-01-11", ""]);
  expect(await getColumnValues(page, "y")).toEqual(["5.00", "7.25", ""]);
  await expect(getCell(page, "Heading 2")).toHaveValue("y (₹)");
  await getCell(page, "Heading 2").fill("Length / cm");
  await page.keyboard.press("Enter");
  await expect(getCell(page, "Heading 2")).toHaveValue("Length (cm)");
});

test("cells that a spreadsheet copied fill the table from the cell that they are pasted into", async ({ page }) => {
  await copyAsSpreadsheet(page, [["7", "1,5"], ["8", "2,25"]]);
  await getCell(page, "x, row 6").focus();
  await page.keyboard.press("ControlOrMeta+V");
  await expectPointCount(page, 7);
  expect((await getColumnValues(page, "y")).slice(5)).toEqual(["1.50", "2.25", ""]);
  await getButton(page, "Undo").click();
  await expectInitialView(page);
});

test("predictions pasted into a new column leave the rest of the table", async ({ page }) => {
  await page.getByRole("link", { name: "Score", exact: true }).click();
  await openFile(page, "model.csv", "actual,predicted\n1,2\n5,2\n");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "5");
  await getButton(page, "Add a model").click();
  await getCell(page, "Model 2, row 1").focus();
  await pasteText(page, "2\n5\n");
  await expect(page.getByRole("radio").first()).toHaveAccessibleName("1 Model 2");
  expect(await getColumnValues(page, "Model 2")).toEqual(["2", "5", ""]);
  expect(await getColumnValues(page, "actual")).toEqual(["1", "5", ""]);
});

test("a table pasted into an empty one opens as new data", async ({ page }) => {
  await startTyping(page);
  await pasteText(page, "Name\tLoad\tSag\nAna\t1\t2\nBo\t3\t5\n");
  await expectPointCount(page, 2);
  expect(await getColumnValues(page, "Sag")).toEqual(["2", "5", ""]);
});

test("a double click deletes one row, and the keyboard reaches a row's buttons", async ({ page }) => {
  await getButton(page, "Delete row 2").dblclick();
  await expectPointCount(page, 5);
  await getCell(page, "y, row 1").press("End");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await expectPointCount(page, 4);
});

test("rejected or unfinished text is not carried over to the next data set", async ({ page }) => {
  await openFile(page, "first.csv", "x,y\n1,2\n2,3\n");
  await expectPointCount(page, 2);
  await getCell(page, "x, row 1").fill("oops");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("alert")).toContainText("“oops” is not a number");
  await page.keyboard.type("99");
  await openFile(page, "second.csv", "x,y\n1,2\n2,3\n4,4\n");
  await expectPointCount(page, 3);
  await page.keyboard.press("Tab");
  expect([await getColumnValues(page, "x"), await getColumnValues(page, "y")]).toEqual([["1", "2", "4", ""], ["2", "3", "4", ""]]);
});

test("no number is clipped, even on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  await openFile(page, "long.csv", "x,y\n123456789012345,-0.000123456\n2,1234.5\n");
  await expectPointCount(page, 2);
  await page.getByRole("table", { name: "Data" }).scrollIntoViewIfNeeded();
  await expect(getCell(page, "x, row 1")).toHaveValue("123456789012345");
  const clippedCount = await page.locator("td input[type=text]").evaluateAll((cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length);
  expect(clippedCount).toBe(0);
});

test("a new text column is named and filled from the keyboard, survives a reload, and is no axis", async ({ page }) => {
  await openFile(page, "growth.csv", "x,y\n1,2\n2,3\n4,4\n");
  await expect(page.locator("#best-slope")).toBeVisible();
  await getButton(page, "New column").click();
  await getButton(page, "For text").click();
  await expect(getCell(page, "Heading 3")).toBeFocused();
  for (const text of ["Soil", "clay", "sand", "clay"]) {
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  }
  await expect.poll(() => getColumnValues(page, "Soil")).toEqual(["clay", "sand", "clay", ""]);
  await expect(page.getByRole("combobox", { name: "x column" }).getByRole("option")).toHaveText(["x", "y"]);
  await page.reload();
  await expect.poll(() => getColumnValues(page, "Soil")).toEqual(["clay", "sand", "clay", ""]);
});

test("a wide table shows all its columns on request, and a double click deletes one", async ({ page }) => {
  await openFile(page, "wide.csv", "Name,x,y,a,b,c,Note\nAna,1,2,5,6,7,late\nBo,2,5,3,1,2,\nCy,4,6,9,4,1,\n");
  await getButton(page, "Show all 7 columns").click();
  await expect(getCell(page, "Note, row 1")).toHaveValue("late");
  await getButton(page, "Delete column 4").dblclick();
  await expect(getCell(page, "Heading 4")).toHaveValue("b");
  await getButton(page, "Undo").click();
  await expect(getCell(page, "a, row 3")).toHaveValue("9");
});

test("during a drag the table is written only while it is on screen", async ({ page }) => {
  const [slider, footer] = [getRedSlopeSlider(page), page.locator(".arithmetic tfoot")];
  await expect(footer).toContainText("1.125");
  await waitForRedraw(page);
  await slider.focus();
  await page.keyboard.down("PageUp");
  await expect(page.locator("#red-mse")).not.toHaveAttribute("value", "1.125");
  await waitForRedraw(page);
  await expect(footer).toContainText("1.125");
  await footer.scrollIntoViewIfNeeded();
  await expect(footer).not.toContainText("1.125");
});

test("opening a file does not mount the plot again", async ({ page }) => {
  await page.locator(".plot-surface").evaluate((plot) => (plot.dataset.marker = "first"));
  await openFile(page, "two.csv", "x,y\n1,2\n2,3\n");
  await expectPointCount(page, 2);
  await expect(page.locator(".working")).toHaveCount(0);
  await expect(page.locator(".plot-surface")).toHaveAttribute("data-marker", "first");
});
