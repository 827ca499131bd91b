// Fit's layout on small screens, with large text, and during a drag.
import { openFile } from "./support/files.js";
import {
  BLUE, expectMetric, findColourClusters, getButton, getCombobox, getPlot, getSixPointsTransform, getTextbox, openSection,
  selectPreset,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

test.beforeEach(({ page }) => page.goto("./"));

/** Returns the HTML of the elements that extend past the right edge of their card or the viewport. */
function findOverflowingElements(page) {
  return page.locator("main").evaluate((main) => {
    const isOverflowing = (element) => {
      const { right, width } = element.getBoundingClientRect();
      const card = element.closest(".card")?.getBoundingClientRect();
      return width > 1 && right > Math.min(innerWidth, card?.width ? card.right : Infinity) + 0.5;
    };
    const elements = main.querySelectorAll("data, button, select, input, .equation");
    return [...elements].filter((element) => !element.closest(".rows, .visually-hidden, details:not([open])") && isOverflowing(element)).map((element) => element.outerHTML);
  });
}

for (const preset of ["Six points", "Moore", "Penguins"]) {
  test(`${preset} fits the first screen`, async ({ page }) => {
    await selectPreset(page, preset);
    const elements = [page.locator("canvas").first(), page.locator(".invitation"), page.locator("#green-mse"), page.locator(".verdict")];
    for (const element of [...elements, ...(await page.getByRole("slider").all())]) await expect(element).toBeInViewport({ ratio: 0.99 });
  });
}

test("a laptop's first screen has at most 38 controls", async ({ page }) => {
  await expect(getTextbox(page, "x, row 1")).toBeAttached();
  const controls = page.locator('a[href], button, input, select, textarea, summary, [role="button"], [role="tab"]');
  const countOnScreen = (elements) => elements.filter((element) => element.checkVisibility() && element.getBoundingClientRect().top < innerHeight).length;
  expect(await controls.evaluateAll(countOnScreen)).toBeLessThanOrEqual(38);
});

test("the five houses' table is not clipped at any width", async ({ page }) => {
  await page.goto("./#learn/houses");
  const table = page.locator(".houses table");
  await expect(table).toContainText("900,000,000");
  for (const [width, height] of [[360, 640], [570, 360], [640, 360], [640, 900], [780, 400], [900, 700], [1100, 700]]) {
    await page.setViewportSize({ width, height });
    expect(await table.evaluate((element) => element.offsetWidth - element.parentElement.clientWidth), `${width}×${height}`).toBeLessThanOrEqual(1);
  }
});

for (const width of [1366, 360]) {
  test(`Add point stays under the pointer, at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 768 });
    await getButton(page, "Move points").click();
    const { x, y } = await getButton(page, "Add point").boundingBox();
    for (const pointCount of [7, 8, 9]) {
      await page.mouse.click(x + 20, y + 12);
      await expectMetric(page, "point-count", pointCount);
    }
  });
}

for (const width of [1280, 390, 320]) {
  test(`no value of any preset is clipped, at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 650 });
    await openSection(page, "Report");
    for (const preset of (await getCombobox(page, "Data set").locator("option").allTextContents()).slice(0, 13)) {
      await selectPreset(page, preset);
      await page.getByLabel("Show red line").check();
      await page.getByLabel("Best fit", { exact: true }).check();
      await expect(page.locator("#best-mse")).toHaveAttribute("value");
      expect(await findOverflowingElements(page), preset).toEqual([]);
    }
    await selectPreset(page, "Moore");
    await getCombobox(page, "Model").selectOption("Line");
    await expect(page.locator(".line-card.red")).toContainText("MAE");
    expect(await findOverflowingElements(page)).toEqual([]);
  });
}

test("at 1280 pixels the toolbar is one row, and Moore's table needs no sideways scrolling", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 650 });
  await selectPreset(page, "Moore");
  for (const model of ["Exponential", "Line"]) {
    await getCombobox(page, "Model").selectOption(model);
    await expect(getTextbox(page, "Transistors per chip, row 1")).toBeAttached();
    expect((await page.locator(".toolbar").boundingBox()).height).toBeLessThan(40);
    expect(await page.locator(".rows").evaluate((rows) => rows.scrollWidth - rows.clientWidth)).toBe(0);
  }
});

test("on a low screen, the plot stays in the viewport beside every section and a descent's chart", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  for (const name of ["Predict", "Report", "Residuals", "Compare models", "Error landscape"]) await openSection(page, name);
  await getButton(page, "Run descent").click();
  await expect(page.locator(".descent-chart")).toBeInViewport({ ratio: 0.99 });
  await expect(page.locator(".landscape-map")).toBeInViewport({ ratio: 0.99 });
  await expect(getPlot(page)).toBeInViewport({ ratio: 0.99 });
});

for (const width of [1280, 1440]) {
  test(`with text at 200%, the layout stacks and every plot is large, at ${width} pixels`, async ({ page }) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Page.setFontSizes", { fontSizes: { standard: 32, fixed: 26 } });
    await page.setViewportSize({ width, height: 800 });
    await page.reload();
    const { width: plotWidth, height } = await getPlot(page).boundingBox();
    expect([plotWidth > 0.9 * width, height > 500]).toEqual([true, true]);
    expect(await findOverflowingElements(page)).toEqual([]);
    await page.getByRole("link", { name: "Learn", exact: true }).click();
    await expect(page.locator(".lesson canvas").first()).toBeAttached();
    const widths = await getPlot(page).evaluateAll((plots) => plots.map((plotElement) => plotElement.clientWidth).filter((plotElement, index) => plots[index].checkVisibility()));
    expect(Math.min(...widths)).toBeGreaterThan(500);
    expect(await findOverflowingElements(page)).toEqual([]);
  });
}

for (const width of [1366, 360, 320]) {
  test(`no slider moves while one is dragged from end to end, at ${width} pixels`, async ({ page }) => {
    await page.setViewportSize({ width, height: 768 });
    const countLastSliderPositions = () =>
      page.getByRole("slider").first().evaluate(async (input) => {
        const [positions, low, width] = [new Set(), Number(input.min), input.max - input.min];
        const last = [...document.querySelectorAll('[type="range"]')].findLast((slider) => slider.checkVisibility());
        for (let step = 0; step <= 17; step++) {
          input.value = low + (width * step) / 17;
          for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
          await new Promise(requestAnimationFrame);
          positions.add(Math.round(last.getBoundingClientRect().top + scrollY));
        }
        return positions.size;
      });
    for (const preset of ["Moore", "Hubble", "Planets", "Penguins"]) {
      await selectPreset(page, preset);
      expect(await countLastSliderPositions(), preset).toBe(1);
    }
    await openFile(page, "years.csv", "x,y\n2010,500\n2012,640\n2015,810\n2020,1250");
    await expectMetric(page, "point-count", 4);
    for (const line of ["red", "green"]) await page.getByLabel(`Show ${line} line`).check();
    for (const model of ["Line", "Exponential", "Polynomial"]) {
      await getCombobox(page, "Model").selectOption(model);
      expect(await countLastSliderPositions(), model).toBe(1);
    }
  });
}

test("the axes and points come back after the graphics card is reset", async ({ page }) => {
  await getSixPointsTransform(page);
  const canvas = page.locator("canvas").first();
  await canvas.evaluate((element) => element.getContext("2d").reset());
  expect(await findColourClusters(canvas, BLUE)).toEqual([]);
  await canvas.dispatchEvent("contextrestored", { bubbles: false });
  await getSixPointsTransform(page);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true });

  test("the plot stays in the viewport while data is typed, and never covers the next cell", async ({ page }) => {
    await selectPreset(page, "Type your own");
    await getTextbox(page, "x, row 1").tap();
    for (let row = 1; row <= 14; row++) {
      await page.keyboard.type(`${row}\n${row * row}\n`);
      const nextCell = getTextbox(page, `x, row ${row + 1}`);
      await expect(nextCell).toBeFocused();
      await expect(getPlot(page)).toBeInViewport({ ratio: 0.99 });
      const [plotBox, cellBox] = [await getPlot(page).boundingBox(), await nextCell.boundingBox()];
      expect(cellBox.y).toBeGreaterThan(plotBox.y + plotBox.height);
    }
  });
});
