// The phone layout, driven by trusted touch events.
import {
  BLUE, expectMetric, findColourClusters, getButton, getCheckbox, getCombobox, getMetric, getPlot, getSixPointsTransform, getSlider,
  getTextbox, getThumbPosition, selectPreset, swipeTouch, waitForRedraw,
} from "./support/fit.js";
import { expect, test } from "./support/test.js";

const PHONE_SIZES = [{ width: 390, height: 720 }, { width: 360, height: 640 }];
const GREEN = [0x06, 0x69, 0x4a];

test.use({ viewport: PHONE_SIZES[1], hasTouch: true, isMobile: true });

const getTab = (page, name) => page.locator(".line-tab").getByRole("button", { name });
const getScrollY = (page) => page.evaluate(() => scrollY);

/** Expects `element` to be entirely in the viewport, and not under the sticky plot. */
async function expectUncovered(element, message) {
  await expect(element, message).toBeInViewport({ ratio: 0.99 });
  const isCovered = (target) => {
    const { left, top, width } = target.getBoundingClientRect();
    const cover = document.elementFromPoint(left + width / 2, top + 3)?.closest(".pictures, .switches, .entry-bar");
    return Boolean(cover) && !cover.contains(target);
  };
  await expect.poll(() => element.evaluate(isCovered), message).toBe(false);
}

async function listPresets(page) {
  await expect(getCombobox(page, "Data set")).toBeVisible();
  const labels = await getCombobox(page, "Data set").locator("option").allTextContents();
  return labels.slice(0, labels.indexOf("New random points"));
}

for (const size of PHONE_SIZES) {
  test(`the whole game is on the first screen, at ${size.width}×${size.height}`, async ({ page }) => {
    await page.setViewportSize(size);
    await page.goto("./");
    await expectUncovered(page.getByRole("heading", { name: "MSE Lab" }));
    for (const preset of ["Six points", "Moore", "Hubble", "Planets", "Penguins", "New random"]) {
      await selectPreset(page, preset);
      for (const line of ["Green", "Red"]) {
        await getTab(page, line).tap();
        await expect(page.getByRole("slider")).toHaveCount(2);
        const readouts = ["#red-mse", "#green-mse", ".verdict"].map((selector) => page.locator(selector));
        const controls = [getCheckbox(page, "Log scale"), getCheckbox(page, "Best fit"), getSlider(page, `${line} slope`), getSlider(page, `${line} intercept`)];
        for (const element of [getPlot(page), ...readouts, ...controls]) await expectUncovered(element, preset);
        expect(await getScrollY(page)).toBe(0);
      }
    }
  });
}

test("the hint is for the line whose sliders show", async ({ page }) => {
  await page.goto("./");
  await page.locator("#green-mse").tap();
  await expect(page.locator(".verdict")).toContainText("Green is too flat.");
  await getTab(page, "Red").tap();
  await expect(page.locator(".verdict")).toContainText("a little too steep");
});

test("a swipe up from a slider scrolls the page and leaves the line, and a sideways one moves it", async ({ page }) => {
  await page.goto("./");
  const slider = getSlider(page, "Red slope");
  for (const [value, drift] of [[0.3, 0], [1.5, 25], [2.2, -40]]) {
    await page.evaluate(() => scrollTo(0, 0));
    const start = await getThumbPosition(slider, value);
    await swipeTouch(page, start, { x: start.x + drift, y: start.y - 120 });
    await expect.poll(() => getScrollY(page)).toBeGreaterThan(40);
    await expect(slider).toHaveValue("1.5");
    await expectMetric(page, "red-mse", 1.125);
    await page.waitForFunction(async () => scrollY === (await new Promise((resolve) => setTimeout(resolve, 150, scrollY))));
  }
  await expect(getButton(page, "Undo")).toHaveAttribute("aria-disabled", "true");
  await page.evaluate(() => scrollTo(0, 0));
  await swipeTouch(page, await getThumbPosition(slider), await getThumbPosition(slider, 0.5));
  await expect.poll(async () => Number(await slider.inputValue())).toBeCloseTo(0.5, 1);
  const { x, y } = await getThumbPosition(slider, 2);
  await page.touchscreen.tap(x, y);
  await expect.poll(async () => Number(await slider.inputValue())).toBeCloseTo(2, 1);
});

test("a scroll over the lesson's sliders and lines changes nothing", async ({ page }) => {
  await page.goto("./#learn");
  const challenge = page.locator('[data-scene="challenge"]');
  const swipeUpFrom = async (element, findStart) => {
    await page.waitForFunction(async () => scrollY === (await new Promise((resolve) => setTimeout(resolve, 150, scrollY))));
    await element.evaluate((target) => target.scrollIntoView({ block: "end" }));
    await waitForRedraw(page);
    const [start, initialScrollY] = [await findStart(), await getScrollY(page)];
    await swipeTouch(page, start, { x: start.x, y: start.y - 150 });
    await expect.poll(() => getScrollY(page)).toBeGreaterThan(initialScrollY + 40);
  };
  const sliders = [challenge.getByRole("slider").first(), page.locator('input[name="outlier"]'), page.locator('input[name="degree"]')];
  const getValues = () => page.locator('input[type="range"]').evaluateAll((inputs) => inputs.map((input) => input.value));
  await expect(sliders[0]).toBeAttached();
  const initialValues = await getValues();
  for (const slider of sliders) await swipeUpFrom(slider, async () => getThumbPosition(slider, Number(await slider.getAttribute("max"))));
  await swipeUpFrom(challenge.locator(".plot-surface"), async () => {
    const clusters = await findColourClusters(challenge.locator("canvas").nth(1), GREEN);
    return clusters[clusters.length >> 1];
  });
  expect(await getValues()).toEqual(initialValues);
});

test("every preset can be won by touching its sliders", async ({ page }) => {
  test.slow();
  await page.goto("./");
  for (const preset of await listPresets(page)) {
    await selectPreset(page, preset);
    // `all` does not wait, and the Group by select is mounted after the plot.
    await waitForRedraw(page);
    // A user's line is scored on the pooled points, so any grouping is removed.
    for (const select of await getCombobox(page, "Group by").all()) await select.selectOption({ index: 0 });
    await getCheckbox(page, "Show red line").check();
    await getCheckbox(page, "Show green line").uncheck();
    // "Use for red" reveals where the thumbs belong. They are then moved away, and dragged back to whole pixels.
    await getCheckbox(page, "Best fit").check();
    await getButton(page, "Use for red").first().tap();
    await getCheckbox(page, "Best fit").uncheck();
    await page.evaluate(() => scrollTo(0, 0));
    for (const slider of await page.getByRole("slider").all()) {
      const target = await getThumbPosition(slider);
      await slider.press("Home");
      await expect(page.locator(".verdict"), preset).not.toHaveClass(/won/);
      await swipeTouch(page, await getThumbPosition(slider), { x: Math.round(target.x), y: target.y });
      await expect(page.locator(".verdict"), preset).toHaveClass(/won/);
    }
  }
});

test("Your data leads to typing, with a number keypad, a minus sign and the equation in view", async ({ page }) => {
  await page.goto("./");
  await getButton(page, "Your data").tap();
  await getButton(page, "Type it in").tap();
  await expect(getTextbox(page, "x, row 1")).toBeFocused();
  await expect(getTextbox(page, "x, row 1")).toHaveAttribute("inputmode", "decimal");
  // The keypad takes the lower part of the screen.
  await page.setViewportSize({ width: 360, height: 380 });
  for (let row = 1; row <= 6; row++) {
    await page.keyboard.type(`${row}`);
    await getButton(page, "Next cell").tap();
    await expect(getTextbox(page, `y, row ${row}`)).toBeFocused();
    await page.keyboard.type(`${2 * row}`);
    await getButton(page, "Minus sign").tap();
    await getButton(page, "Next cell").tap();
    await expect(getTextbox(page, `x, row ${row + 1}`)).toBeFocused();
    await expectUncovered(getTextbox(page, `x, row ${row + 1}`));
  }
  await expectMetric(page, "best-slope", -2);
  await expect(page.locator(".entry-bar .equation")).toContainText("y = −2x");
  await expectUncovered(page.locator(".entry-bar .equation"));
});

test("Your data leads to pasting and to a file", async ({ page }) => {
  await page.goto("./");
  await getButton(page, "Your data").tap();
  await getButton(page, "Paste it").tap();
  await expect(page.getByRole("dialog").getByRole("textbox")).toBeFocused();
  await page.keyboard.insertText("t\tv\n1\t3\n2\t5\n3\t7\n");
  await getButton(page, "Use this data").tap();
  await expectMetric(page, "best-slope", 2);
  await expectUncovered(page.locator("#best-intercept"));
  await getButton(page, "Your data").tap();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), getButton(page, "Open a file").tap()]);
  await chooser.setFiles({ name: "two.csv", mimeType: "text/csv", buffer: Buffer.from("x,y\n1,2\n2,5\n") });
  await expectMetric(page, "best-slope", 3);
});

test("Best fit's card, the landscape during descent and a point's card appear in view", async ({ page }) => {
  await page.goto("./");
  await getCheckbox(page, "Best fit").tap();
  await expectUncovered(page.locator(".best-card"));
  await page.locator("summary", { hasText: "Error landscape" }).tap();
  await getButton(page, "Run descent").tap();
  await expect(page.locator(".descent-chart")).toBeAttached();
  for (const selector of [".landscape-map", "#descent-mse"]) await expectUncovered(page.locator(selector));
  const toScreen = await getSixPointsTransform(page);
  for (const { x, y } of await findColourClusters(page.locator("canvas").first(), BLUE)) {
    await page.touchscreen.tap(x, y);
    await expectUncovered(page.locator(".tooltip"));
    await expectUncovered(getButton(page, "Leave out"));
    await page.touchscreen.tap(toScreen(0.3, 9.7).x, toScreen(0.3, 9.7).y);
    await expect(page.locator(".tooltip")).toHaveCount(0);
  }
});

test("a new round is one tap from the start, and begins clearly off", async ({ page }) => {
  await page.goto("./");
  await expectUncovered(getButton(page, "New round"));
  await getButton(page, "New round").tap();
  await expect(page.locator("#red-mse")).not.toHaveAttribute("value", "1.125");
  for (const line of ["red", "green"]) expect(await getMetric(page, `${line}-mse`)).toBeGreaterThan(2 * (await getMetric(page, "red-scatter")));
});

test("with text at 200%, the Data set select and the bar's captions are readable", async ({ page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Page.setFontSizes", { fontSizes: { standard: 32, fixed: 26 } });
  await page.goto("./");
  expect((await getCombobox(page, "Data set").boundingBox()).width).toBeGreaterThan(200);
  await expect(page.locator(".red .mse-legend")).toBeVisible();
  await expect(page.locator(".mse-bar [aria-hidden]:visible")).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
