import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expectInitialView } from "./support/app.js";
import { createCsvWithOutliers, expectPointCount, expectSlope, getSelectedOption, openFile, pasteText } from "./support/files.js";
import { createExercise, getButton } from "./support/saving.js";
import { expect, test } from "./support/test.js";

const CLASS_WORKBOOK = resolve(import.meta.dirname, "../import/files/class.xlsx");
const SPRING_CSV = "Load (g),Length (mm)\n10,21\n20,41\n40,81\n";
const AMBIGUOUS_CSV = "a;b\n2;1,234\n4;2,468\n8;4,936\n";

/** Keeps the next worker from starting until the returned function is called. */
async function blockWorkerLoad(page) {
  let releaseWorker;
  const releasePromise = new Promise((resolve) => (releaseWorker = resolve));
  await page.context().route("**/worker_loader.js", (route) => releasePromise.then(() => route.continue()));
  return releaseWorker;
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await expectInitialView(page);
});

test("a CSV file opens as one undo step, and can be chosen again", async ({ page }) => {
  expect(page.workers()).toHaveLength(0);
  await openFile(page, "spring.csv", SPRING_CSV);
  await expectPointCount(page, 3);
  await expect(getSelectedOption(page, "y column")).toHaveText("Length (mm)");
  await getButton(page, "Undo").click();
  await expectInitialView(page);
  await expect(page.getByLabel("Open file")).toHaveValue("");
  await openFile(page, "spring.csv", SPRING_CSV);
  await expectPointCount(page, 3);
  await expectSlope(page, 2);
});

test("a file can be dropped anywhere", async ({ page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "spring.csv"));
    return data;
  }, SPRING_CSV);
  await page.getByRole("banner").dispatchEvent("dragover", { dataTransfer });
  await expect(page.getByText("Drop the file")).toBeVisible();
  await page.getByRole("banner").dispatchEvent("drop", { dataTransfer });
  await expectPointCount(page, 3);
  await expect(page.getByText("Drop the file")).toBeHidden();
});

test("several files dropped on Score are added as predictions", async ({ page }) => {
  await page.getByRole("link", { name: "Score", exact: true }).click();
  await expect(page.getByLabel("Add predictions")).toBeAttached();
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["Id,Price\n3,252\n7,102\n9,312\n"], "forest.csv"));
    data.items.add(new File(["Id,Price\n7,100\n3,250\n9,310\n"], "truth.csv"));
    data.items.add(new File(["Id,Price\n9,311\n7,101\n3,251\n"], "ridge.csv"));
    return data;
  });
  await page.getByRole("banner").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "1");
  await expect(page.getByRole("checkbox", { name: "forest" })).toBeChecked();
});

test("cells and lines can be pasted, but one value in a field is typing", async ({ page }) => {
  await pasteText(page, "1,2\n2,4\n");
  await expectPointCount(page, 2);
  await pasteText(page, SPRING_CSV.replaceAll(",", "\t"));
  await expectPointCount(page, 3);
  await page.getByLabel("Show red line").check();
  await page.getByRole("textbox", { name: "Red slope value" }).selectText();
  await pasteText(page, "1.5\r\n");
  await expect(page.getByRole("slider", { name: "Red slope", exact: true })).toHaveValue("1.5");
  await expectPointCount(page, 3);
});

test("an ambiguous number format prompts with both interpretations", async ({ page }) => {
  await openFile(page, "doubt.csv", AMBIGUOUS_CSV);
  await expect(page.getByRole("dialog")).toContainText("1,234 is 1.234");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectInitialView(page);
  await openFile(page, "doubt.csv", AMBIGUOUS_CSV);
  await page.getByRole("button", { name: "1,234 is 1234" }).click();
  await expectPointCount(page, 3);
  await expectSlope(page, 617);
});

test("an import error keeps the document, and clears when a file opens", async ({ page }) => {
  await openFile(page, "letter.txt", "Dear parents,\n\nThe trip leaves on 12 March from room 4.\n");
  await expect(page.getByRole("alert")).toContainText(/letter\.txt.*No table/);
  await expectInitialView(page);
  await openFile(page, "spring.csv", SPRING_CSV);
  await expectPointCount(page, 3);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a file over the limit is rejected", async ({ page }) => {
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(201).fill(new Blob([new Uint8Array(1e6)])), "huge.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await expect(page.getByRole("alert")).toContainText("limit of 200 MB");
});

test("a truncated workbook is rejected, and the next file opens", async ({ page }) => {
  const workbook = await readFile(CLASS_WORKBOOK.replace(/xlsx$/, "xls"));
  await openFile(page, "cut.xls", workbook.subarray(0, 1500));
  await expect(page.getByRole("alert")).toContainText("cut off");
  await openFile(page, "spring.csv", SPRING_CSV);
  await expectPointCount(page, 3);
});

test("a worker that can't start reports an error, and is retried", async ({ page }) => {
  await page.context().route("**/worker_loader.js", (route) => route.fulfill({ contentType: "text/javascript", body: "(" }));
  await openFile(page, "spring.csv", SPRING_CSV);
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.context().unroute("**/worker_loader.js");
  await openFile(page, "spring.csv", SPRING_CSV);
  await expectPointCount(page, 3);
});

test("a cancelled or superseded file never opens", async ({ page }) => {
  const releaseWorker = await blockWorkerLoad(page);
  await openFile(page, "cancelled.csv", SPRING_CSV);
  await expect(page.getByRole("progressbar", { name: "Reading cancelled.csv" })).toBeVisible();
  await getButton(page, "Cancel").click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await openFile(page, "superseded.csv", SPRING_CSV);
  await openFile(page, "last.csv", createCsvWithOutliers(20));
  releaseWorker();
  await expectPointCount(page, 20);
  await getButton(page, "Undo").click();
  await expectInitialView(page);
});

test("an exercise with locked data rejects a paste", async ({ page }) => {
  const { link } = await createExercise(page);
  const student = await page.context().newPage();
  await student.goto(link);
  await expectInitialView(student);
  await pasteText(student, SPRING_CSV);
  await expect(student.getByRole("alert")).toContainText("locked");
  await expectInitialView(student);
});

test("a file that is being read opens in its own view if the user goes to another", async ({ page }) => {
  const releaseWorker = await blockWorkerLoad(page);
  await openFile(page, "spring.csv", SPRING_CSV);
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  releaseWorker();
  await expect(page.locator(".notice")).toContainText("“spring.csv” is open in Fit.");
  await page.getByRole("link", { name: "Fit", exact: true }).first().click();
  await expectPointCount(page, 3);
});

test("the least absolute error of 50,000 points is found in the worker", async ({ page }) => {
  await openFile(page, "many.csv", createCsvWithOutliers(50_000));
  await expectPointCount(page, 50_000);
  await page.locator("summary", { hasText: "Residuals" }).click();
  await page.getByRole("checkbox", { name: "Least absolute error" }).check();
  await expect.poll(async () => Number(await page.locator("#lad-mae").getAttribute("value"))).toBeCloseTo(5, 6);
});

test("predictions open in Score", async ({ page }) => {
  await page.getByRole("link", { name: "Score", exact: true }).click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270000000");
  await openFile(page, "model.csv", "y_pred,y_true\n1,2\n5,2\n");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "5");
});
