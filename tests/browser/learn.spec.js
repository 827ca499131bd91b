import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/test.js";

const getChapter = (page, name) => page.locator(`[id="learn/${name}"]`);
const getFigure = (page, scene) => page.locator(`[data-scene="${scene}"]`);
const getButton = (scope, name) => scope.getByRole("button", { name, exact: true });
const getTextbox = (page, name) => page.getByRole("textbox", { name, exact: true });
const getSquaredErrorInput = (page, point) => getTextbox(page, `Squared error of point ${point}`);
const expectVisibleText = (scope, text) => expect(scope).toContainText(text, { useInnerText: true });

async function openLesson(page, url = "./#learn") {
  await page.goto(url);
  await expect(page.locator(".chapter")).toHaveCount(14);
}

async function submitAnswer(input, text, isInvalid, expectedFeedback) {
  await input.fill(text);
  await expect(input).toHaveAccessibleDescription(expectedFeedback);
  await expect(input).toHaveAttribute("aria-invalid", String(isInvalid));
}

/** Returns the joined data URLs of the canvases in `scope`, for detecting a repaint. */
const getCanvasDataUrls = (scope) => scope.locator("canvas").evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()).join());

const hasPaintedPixels = (canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((byte) => byte > 0);

test("a student goes through the whole lesson", async ({ page }) => {
  test.slow();
  await openLesson(page);

  await test.step("guesses, and reads the formula", async () => {
    await page.getByRole("radio", { name: /^Green/ }).check();
    await expectVisibleText(getChapter(page, "which-line"), "Noted.");
    await page.locator('[data-topic="sum"]').hover();
    await expectVisibleText(getChapter(page, "four-steps"), "means “add up”");
    await page.locator('[data-topic="predicted"]').focus();
    await expectVisibleText(getChapter(page, "four-steps"), "y hat");
  });

  await test.step("steps through the red line", async () => {
    const current = getFigure(page, "worked").locator("tr[aria-current]");
    await expectVisibleText(current, "2 − 1.5 = 0.5");
    for (let step = 1; step < 7; step++) await getButton(page, "Next").click();
    await expectVisibleText(current, "6.75 ÷ 6 = 1.125");
    await getButton(page, "Back").click();
    await expectVisibleText(current, "9 − 9 = 0");
  });

  await test.step("computes the green line's MSE, with mistakes", async () => {
    await submitAnswer(getSquaredErrorInput(page, 1), "0.25", true, /red line’s number/);
    const firstHighlightDataUrls = await getCanvasDataUrls(getFigure(page, "exercise"));
    await submitAnswer(getSquaredErrorInput(page, 4), "-2", true, /leaves out the squaring/);
    expect(await getCanvasDataUrls(getFigure(page, "exercise"))).not.toBe(firstHighlightDataUrls);
    await submitAnswer(getSquaredErrorInput(page, 4), "-4", true, /never negative/);
    await submitAnswer(getSquaredErrorInput(page, 4), "<b>4", true, /“<b>4” is not a number/);
    await submitAnswer(getSquaredErrorInput(page, 4), "4", false, "Right: (4 − 6)² = (−2)² = 4");
    for (const point of [1, 2, 3, 5]) await submitAnswer(getSquaredErrorInput(page, point), "1", false, /^Right/);
    await getButton(page, "Reveal the squared error at point 6").click();
    await expect(getSquaredErrorInput(page, 6)).toHaveValue("1");
    await submitAnswer(getTextbox(page, "Sum of the squared errors"), "9", false, /^Right/);
    const mean = getTextbox(page, "Mean of the squared errors");
    await submitAnswer(mean, "9", true, /that is the sum/);
    await submitAnswer(mean, "1.8", true, /n − 1/);
    await expect(page.getByText("fits the six points better")).toBeHidden();
    for (const text of ["1.50", "1,5", "3/2"]) await submitAnswer(mean, text, false, /^Right/);
    await expectVisibleText(getChapter(page, "your-turn"), "its MSE is 1.125, and green’s is 1.5. You guessed green.");
  });

  await test.step("works another problem from what the page says", async () => {
    await getButton(page, "Another problem").click();
    await expect(getSquaredErrorInput(page, 1)).toHaveValue("");
    const text = await getFigure(page, "exercise").innerText();
    const [, intercept] = text.match(/y = 2x \+ (\d)/);
    const points = [...text.matchAll(/Point \d \((\d+), (\d+)\)/g)];
    const sum = points.reduce((total, [, x, y]) => total + (y - 2 * x - intercept) ** 2, 0);
    await submitAnswer(getTextbox(page, "Mean of the squared errors"), `${sum}/6`, false, /^Right/);
  });

  await test.step("moves a point, and the outlier", async () => {
    await expectVisibleText(getFigure(page, "uneven"), "MAE 2, MSE 16, RMSE 4");
    await getFigure(page, "even").getByRole("application").press("n");
    await page.keyboard.press("Shift+ArrowUp");
    await expect(getFigure(page, "even").locator('[data-live="even.mse"]')).not.toHaveText("4");
    await getButton(page, "Start again: four small misses").click();
    await expectVisibleText(getFigure(page, "even"), "MAE 2, MSE 4, RMSE 2");
    await page.getByRole("slider", { name: "Outlier’s height" }).fill("20");
    await expectVisibleText(getFigure(page, "outlier"), /Best fit\s+y = 0\.76/);
    await expectVisibleText(getFigure(page, "outlier"), /Least MAE\s+y = 0\.345x \+ 4\.01/);
  });

  await test.step("changes the houses' unit", async () => {
    const mse = getFigure(page, "houses").locator(".total td");
    await expect(mse).toHaveText("270,000,000 $²", { useInnerText: true });
    await page.getByRole("radio", { name: "Thousands of dollars" }).check();
    await expect(mse).toHaveText("270 (thousand $)²", { useInnerText: true });
  });

  await test.step("descends, and fits Moore's Law", async () => {
    await getButton(page, "Run descent").click();
    await expectVisibleText(getFigure(page, "landscape"), "Reached the bottom");
    const challenge = getFigure(page, "challenge");
    await expectVisibleText(challenge, "Try a steeper slope.");
    await challenge.getByRole("slider", { name: "Green slope" }).fill("0.351");
    await expectVisibleText(challenge, "lower the intercept");
    await challenge.getByRole("slider", { name: "Green intercept" }).fill("7.6");
    await expectVisibleText(challenge, "You did it");
    const mse = await challenge.locator(".headline data").getAttribute("value");
    await challenge.getByRole("checkbox", { name: "Log scale" }).uncheck();
    await expect(challenge.locator(".headline data")).toHaveAttribute("value", mse);
    await expect(getFigure(page, "later").getByRole("row", { name: /^Green/ }).locator("data").first()).toHaveAttribute("value", mse);
  });

  await test.step("overfits, and takes the quiz", async () => {
    await getFigure(page, "overfit").getByRole("slider", { name: "Degree" }).fill("7");
    await expectVisibleText(getFigure(page, "overfit").locator("tr[aria-current]"), /7\s+0\s+2\.095/);
    const question = page.getByRole("group", { name: /heights in centimetres/ });
    await question.getByRole("radio", { name: "Centimetres", exact: true }).check();
    await expectVisibleText(question, "Not quite. Each residual");
    await question.getByRole("radio", { name: "Square centimetres" }).check();
    await expectVisibleText(question, "Right. Each residual");
  });

  await test.step("comes back, and clears it all", async () => {
    await page.reload();
    await expect(page.getByRole("radio", { name: /^Green/ })).toBeChecked();
    await expect(getTextbox(page, "Mean of the squared errors")).toHaveAttribute("aria-invalid", "false");
    await expectVisibleText(getFigure(page, "challenge"), "You did it");
    await getButton(page, "Clear progress").click();
    await expectVisibleText(getFigure(page, "challenge"), "Try a steeper slope.");
    await expect(getTextbox(page, "Mean of the squared errors")).toHaveValue("");
    await page.reload();
    await expectVisibleText(getFigure(page, "exercise"), "y = x + 2");
    // Only the defaults remain: one in Five houses, and one in Simpson's paradox.
    await expect(page.locator(".choice :checked")).toHaveCount(2);
  });
});

test("links go to their chapters, and canvases are painted only when visible or printed", async ({ page }) => {
  await openLesson(page, "./#learn/houses");
  await expect(page.getByRole("heading", { name: "Five houses" })).toBeInViewport();
  await page.getByRole("navigation", { name: "Chapters" }).getByRole("link", { name: "Outliers" }).click();
  await expect(page.getByRole("heading", { name: "Outliers" })).toBeInViewport();
  await expect.poll(() => getFigure(page, "outlier").locator("canvas").first().evaluate(hasPaintedPixels)).toBe(true);
  expect(await getFigure(page, "anscombe4").locator("canvas").first().evaluate(hasPaintedPixels)).toBe(false);
  // The browser prints the canvas contents as they are when the `beforeprint` listeners return.
  const blankCanvasCount = await page.evaluate(() => {
    window.dispatchEvent(new Event("beforeprint"));
    const getPixels = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return [...document.querySelectorAll(".chart > canvas:first-child")].filter((canvas) => !getPixels(canvas).some(Boolean)).length;
  });
  expect(blankCanvasCount).toBe(0);
});

test("the figures are printed as soon as they are in the page", async ({ page }) => {
  await page.goto("./");
  const blankCanvasCount = await page.evaluate(async () => {
    location.hash = "#learn";
    const findCanvases = () => [...document.querySelectorAll(".lesson .chart > canvas:first-child")];
    await new Promise((resolve) => {
      new MutationObserver(() => findCanvases().length > 0 && resolve()).observe(document.body, { childList: true, subtree: true });
    });
    window.dispatchEvent(new Event("beforeprint"));
    return findCanvases().filter((canvas) => !canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)).length;
  });
  expect(blankCanvasCount).toBe(0);
});

test("the descent chapter opens in Fit with the landscape in view", async ({ page }) => {
  await openLesson(page);
  await getFigure(page, "landscape").getByRole("button", { name: /^Open in Fit/ }).click();
  await expect(page.locator(".fit .landscape-map")).toBeInViewport({ ratio: 0.99 });
});

test("a figure opens in Fit or Score with its current state", async ({ page }) => {
  await openLesson(page);
  await getButton(page, "Open in Fit: one big miss").click();
  await expect(page.locator("#red-mse")).toHaveAttribute("value", "16");
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  await page.getByRole("radio", { name: "Thousands of dollars" }).check();
  await getButton(page, "Open in Score: five houses").click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270");
});

test("a lesson that cannot be fetched says so, and can be retried", async ({ page, guard }) => {
  guard.expectError(/outliers\.html/);
  await page.route("**/lesson/outliers.html", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.goto("./#learn");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await getButton(page, "Try again").click();
  await expect(getSquaredErrorInput(page, 1)).toBeVisible();
});

test("with storage blocked, answers last until the page is closed", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Blocked", "SecurityError");
      },
    });
  });
  await openLesson(page);
  await submitAnswer(getSquaredErrorInput(page, 4), "4", false, /^Right/);
  await expect(page.getByText("won’t save your answers")).toBeVisible();
  await page.getByRole("link", { name: "Score", exact: true }).first().click();
  await page.getByRole("link", { name: "Learn", exact: true }).click();
  await expect(getSquaredErrorInput(page, 4)).toHaveValue("4");
});

test("two tabs share one progress", async ({ page, context }) => {
  const otherPage = await context.newPage();
  await openLesson(page);
  await openLesson(otherPage);
  await getSquaredErrorInput(page, 4).fill("4");
  await expect(getSquaredErrorInput(otherPage, 4)).toHaveValue("4");
});

test("on a small phone nothing scrolls sideways, and a plot and its slider fit together", async ({ page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await openLesson(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  for (const scene of ["outlier", "landscape", "challenge", "overfit"]) {
    await getFigure(page, scene).evaluate((element) => element.scrollIntoView());
    await expect(getFigure(page, scene).getByRole("img").first()).toBeInViewport({ ratio: 0.99 });
    await expect(getFigure(page, scene).getByRole("slider").last()).toBeInViewport({ ratio: 0.99 });
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe reports no violations in ${colorScheme}`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await openLesson(page);
    await submitAnswer(getSquaredErrorInput(page, 1), "1", false, /^Right/);
    await submitAnswer(getSquaredErrorInput(page, 2), "5", true, /^Not yet/);
    await getButton(page, "Show the verdict").click();
    await page.getByRole("radio", { name: "One third" }).check();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}

test("answers come back after another problem, and after clearing is undone", async ({ page }) => {
  await page.goto("./#learn/your-turn");
  const firstInput = page.getByRole("textbox", { name: "Squared error of point 1" });
  const clickButton = (name) => page.getByRole("main").getByRole("button", { name, exact: true }).click();
  await firstInput.fill("1");
  await clickButton("Another problem");
  await expect(firstInput).toHaveValue("");
  await clickButton("Back to the six points");
  await expect(firstInput).toHaveValue("1");
  await clickButton("Clear progress");
  await expect(firstInput).toHaveValue("");
  await clickButton("Undo");
  await page.reload();
  await expect(firstInput).toHaveValue("1");
});

test("Back from a figure, and a reload, return to the same scroll position", async ({ page }) => {
  await page.goto("./#learn");
  const openButton = page.locator("[id='learn/moores-law']").getByRole("button", { name: "Open in Fit" }).first();
  await openButton.scrollIntoViewIfNeeded();
  const scrollPosition = await page.evaluate(() => scrollY);
  await openButton.click();
  await expect(page.locator("#point-count")).toBeAttached();
  for (const returnToLesson of [() => page.goBack(), () => page.reload()]) {
    await returnToLesson();
    await expect(openButton).toBeInViewport();
    expect(await page.evaluate(() => scrollY)).toBeCloseTo(scrollPosition, -1);
  }
});
