import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/test.js";

const getCell = (page, column, row) => page.getByRole("textbox", { name: `${column}, row ${row}`, exact: true });
const getBarChart = (page) => page.getByRole("img", { name: /^Bar chart/ });
const getPlot = (page) => page.getByRole("img", { name: /^Plot of predicted/ });
const getCanvasDataUrl = (chart) => chart.locator("canvas").last().evaluate((canvas) => canvas.toDataURL());

async function fillColumn(page, column, values) {
  for (const [index, value] of values.entries()) {
    await getCell(page, column, index + 1).fill(String(value));
    await page.keyboard.press("Enter");
  }
}

/** Adds a model with zero error on four houses and a large error on the fifth. */
async function addSecondModel(page) {
  await page.getByRole("button", { name: "Add a model" }).click();
  await fillColumn(page, "Model 2", [200000, 350000, 150000, 500000, 330000]);
}

const createCsvFile = (name, lines) => ({ name, mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });
const openCsv = (page, lines) => page.getByLabel("Open file").setInputFiles(createCsvFile("models.csv", lines));
const addFiles = (page, ...files) => page.getByLabel("Add predictions").setInputFiles(files);

test.beforeEach(async ({ page }) => {
  await page.goto("./#score");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270000000");
});

test("opens on the five houses, all on a laptop's first screen", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 768 });
  await expect(page.locator("#score-rmse")).toHaveAttribute("value", "16431.676725154983");
  await expect(page.locator("#score-mae")).toHaveAttribute("value", "14000");
  await expect(page.locator("#point-count")).toHaveAttribute("value", "5");
  await expect(page.getByRole("row", { name: /House 4/ })).toContainText(/30,000.*900,000,000.*67%/);
  await expect(page.getByRole("row", { name: /^Sum/ })).toContainText("1,350,000,000");
  for (const locator of [getBarChart(page), getPlot(page), getCell(page, "Actual", 1)]) {
    await expect(locator).toBeInViewport({ ratio: 1 });
  }
});

test("everything follows an edit, and Undo reverts it", async ({ page }) => {
  await getCell(page, "Predicted", 4).fill("500000");
  await page.keyboard.press("Enter");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "90000000");
  await expect(getBarChart(page)).toHaveAccessibleName(/House 3 alone makes up 50%/);
  await expect(getPlot(page)).toHaveAccessibleName(/Farthest from it is House 3/);
  await expect(page.getByRole("status").filter({ hasText: "MSE 90,000,000 $²" })).toBeAttached();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270000000");
});

test("a bar, a point and a row highlight each other", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 900 });
  const bars = await getBarChart(page).boundingBox();
  await getBarChart(page).hover({ position: { x: 100, y: 0.7 * bars.height } });
  await expect(page.locator("tr.lit")).toContainText("House 4");
  await expect(page.getByText("House 4: actual 500,000, predicted 470,000, residual 30,000")).toHaveCount(3);

  const before = [await getCanvasDataUrl(getBarChart(page)), await getCanvasDataUrl(getPlot(page))];
  await page.getByRole("rowheader", { name: /House 2/ }).hover();
  await expect.poll(() => getCanvasDataUrl(getBarChart(page))).not.toBe(before[0]);
  await expect.poll(() => getCanvasDataUrl(getPlot(page))).not.toBe(before[1]);

  const area = await getPlot(page).boundingBox();
  await getPlot(page).hover({ position: { x: 0.48 * area.width, y: 0.52 * area.height } });
  await expect(page.locator("tr.lit")).toContainText("House 5");
});

test("a typed model is ranked, and MSE and MAE are seen to disagree", async ({ page }) => {
  await addSecondModel(page);
  await expect(page.getByText("MSE puts Predicted ahead of Model 2, but MAE puts Model 2 ahead")).toBeVisible();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270000000");
  await expect(getBarChart(page)).toHaveAccessibleName(/House 5 alone/);
  await page.getByRole("radio", { name: "1 Predicted" }).check();
  await expect(getBarChart(page)).toHaveAccessibleName(/House 4 alone/);
  await page.getByRole("checkbox", { name: "Predicted", exact: true }).uncheck();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "500000000");
});

test("typed data says what is undefined, and why", async ({ page }) => {
  await page.getByLabel("Data set").selectOption({ label: "Type your own…" });
  await expect(page.locator("#score-mse")).not.toHaveAttribute("value");
  await fillColumn(page, "Actual", [3]);
  await fillColumn(page, "Predicted", [1]);
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "4");
  await expect(page.getByText("R² is undefined: there is only one row")).toBeVisible();
});

test("a file's models are scored on the rows that all of them have", async ({ page }) => {
  await openCsv(page, ["id,pred_a,y_true,pred_b", "1,12,10,11", "2,900,20,", "3,28,30,29", "4,47,45,44"]);
  await expect(page.locator("#point-count")).toHaveAttribute("value", "3");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "1");
  await expect(page.getByRole("heading", { name: "Scores of pred_b" })).toBeVisible();
  await expect(page.getByText("Not scored: id")).toBeVisible();
  await expect(page.getByRole("radio").first()).toHaveAccessibleName("1 pred_b");
  await page.getByText("1 row skipped").click();
  await expect(page.getByText("Row 2 (line 3): pred_b has no number.")).toBeVisible();
  await page.getByLabel("Actual column").selectOption("pred_a");
  await expect(page.locator("#score-mae")).toHaveAttribute("value", String(5 / 3));
});

test("a few of 200 columns can be chosen", async ({ page }) => {
  const models = Array.from({ length: 199 }, (_, index) => index + 1);
  const formatRow = (actual) => [actual, ...models.map((model) => actual + model)].join();
  await openCsv(page, [["actual", ...models.map((model) => `model_${model}`)].join(), formatRow(5), formatRow(9), formatRow(20)]);
  await expect(page.getByRole("radio")).toHaveCount(199);
  await page.getByText("Predictions: 199 of 199 columns").click();
  await page.getByRole("button", { name: "Tick none" }).click();
  await page.getByRole("checkbox", { name: "model_150" }).check();
  await expect(page.locator("#score-mae")).toHaveAttribute("value", "150");
});

test("a second model is not significantly different, and the ranking measure can be selected", async ({ page }) => {
  await expect(page.locator("#score-bias")).toBeHidden();
  await addFiles(page, createCsvFile("Second.csv", [190000, 365000, 140000, 520000, 270000]));
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "185000000");
  await expect(page.locator("#score-bias")).toHaveAttribute("value", "-1000");
  await expect(page.getByRole("row", { name: /^2 Predicted/ })).toContainText("too close to call+90,000,000 (−230,000,000 to 400,000,000)");
  await expect(page.getByRole("row", { name: /^3 Guessing the mean/ }).locator("data").first()).toHaveAttribute("value", "15064000000");
  await expect(page.getByText("assume that the rows are independent")).toBeVisible();
  await page.getByLabel("Rank by").selectOption("MAPE");
  await page.getByText("More measures").click();
  await expect(page.locator("#score-mape")).toHaveText("4.705%");
  await page.reload();
  await expect(page.getByLabel("Rank by")).toHaveValue("MAPE");
  await expect(page.locator("#score-mape")).toBeVisible();
  await expect(page.locator("#score-mape")).toHaveAttribute("value", /^0\.047047619/);
});

test("files of predictions are matched on their ids, and mismatches are reported", async ({ page }) => {
  await openCsv(page, ["Id,Price", "a7,100", "b3,250", "c12,310", "d5,420"]);
  await expect(page.getByRole("paragraph").filter({ hasText: "There are no predictions of Price yet" })).toBeVisible();
  await addFiles(
    page,
    createCsvFile("short.csv", ["p", 1.5, 2.5]),
    createCsvFile("tree.csv", ["Id,Price", "d5,423", "a7,103", "zz9,1", "b3,253"]),
    createCsvFile("linear.csv", ["Id,Price", "c12,311", "b3,251", "d5,421", "a7,101"]),
  );
  await expect(page.getByRole("radio").first()).toHaveAccessibleName("1 linear");
  await expect(page.getByRole("alert")).toContainText("“short.csv” was not added. It has 2 rows and the table has 4");
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "1");
  await page.getByText("1 extra id").click();
  await expect(page.getByText("zz9")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "9");
});

test("an ambiguity in an added file prompts the user", async ({ page }) => {
  await addFiles(page, createCsvFile("Second.csv", ["n;p", "a;190.000", "b;365.000", "c;140.000", "d;520.000", "e;270.000"]));
  await page.getByRole("button", { name: /^Thousands separator/ }).click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "185000000");
});

test("no model is ranked while the actual column is ambiguous", async ({ page }) => {
  await openCsv(page, ["one,two,three", "10.5,12.5,12.6", "24.5,20.5,20.4", "27.5,31.5,31.6", "44.5,40.5,40.4"]);
  const question = page.getByRole("group", { name: "Which column holds the actual values?" });
  await expect(question).toBeVisible();
  await expect(page.getByRole("radio")).toHaveCount(0);
  await question.getByRole("button", { name: "two" }).click();
  await expect(page.locator(".ruling")).toContainText("three scores best.");
});

test("a plot zooms and pans, and Undo goes back", async ({ page }) => {
  const chart = page.getByRole("img", { name: /^Plot of residuals in order/ });
  const getCanvasSnapshot = () => chart.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());
  await page.getByRole("button", { name: "Zoom in: Residuals in order" }).click();
  await chart.hover({ position: { x: 200, y: 40 } });
  await expect(page.getByRole("button", { name: "Reset zoom" })).toBeVisible();
  const zoomedSnapshot = await getCanvasSnapshot();
  await page.mouse.down();
  await chart.hover({ position: { x: 300, y: 60 } });
  await page.mouse.up();
  await expect.poll(getCanvasSnapshot).not.toBe(zoomedSnapshot);
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("button", { name: "Reset zoom" })).toBeHidden();
});

test("long predictions leave the squares and their sum in view", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 768 });
  const formatRow = (actual) => [actual, ...[3, 7, 11, 13].map((divisor) => actual * (1 + 1 / divisor))].join();
  await openCsv(page, ["actual,pred_gradient_boosting,pred_random_forest,pred_linear_model,pred_neural_network", formatRow(123456.7), formatRow(9876543.2)]);
  await expect(page.getByRole("radio")).toHaveCount(4);
  expect(await page.getByRole("group", { name: "Data" }).evaluate((rows) => rows.scrollWidth - rows.clientWidth)).toBe(0);
});

test("Fit's lines open in Score with the same MSE", async ({ page }) => {
  await page.getByRole("link", { name: "Fit", exact: true }).click();
  await page.getByRole("button", { name: "Data", exact: true }).click();
  await page.getByRole("button", { name: "Score these lines" }).click();
  await expect(page.getByRole("row", { name: /^\d Red/ })).toContainText("1.125");
  await page.goBack();
  await expect(page.locator("#red-mse")).toHaveAttribute("value", "1.125");
});

for (const [colorScheme, width] of [["light", 1366], ["dark", 320]]) {
  test(`is accessible in ${colorScheme} at ${width} px, with one model or two`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 768 });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await addSecondModel(page);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth)).toBe(0);
  });
}
