// These tests need the wasm chunks that `make dist` produces.
import { gzipSync } from "node:zlib";
import { expectFileImport, expectInitialView, getRedSlopeSlider } from "./support/app.js";
import { openFile } from "./support/files.js";
import { dragMouse, getSixPointsTransform } from "./support/fit.js";
import { enterText, getTextbox } from "./support/saving.js";
import { expect, test } from "./support/test.js";

/** Limit on the gzipped size. docs/performance.md has the measured size. */
const FIRST_LOAD_BUDGET_BYTES = 450_000;
const CHUNK_PATTERN = /\/(split|chunk)_\w+\.wasm$/;

/** Holds the requests that match `pattern` until the returned function is called. */
async function delayChunks(page, pattern) {
  const { promise: canLoad, resolve: allowLoading } = Promise.withResolvers();
  await page.route(pattern, (route) => canLoad.then(() => route.continue()));
  return allowLoading;
}

test("a line can be moved before any chunk loads, within the budget", async ({ page }) => {
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.route(CHUNK_PATTERN, () => {});
  await page.goto("./");
  await expectInitialView(page);
  await getRedSlopeSlider(page).fill("2");
  await expect(page.locator("#red-mse")).not.toHaveAttribute("value", "1.125");

  const names = responses.map((response) => response.url().split("/").pop());
  expect(names.filter((name) => /\.wasm$|^worker/.test(name))).toEqual(["page_bg.wasm"]);
  const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body(), { level: 9 }).length));
  expect(sizes.reduce((total, size) => total + size)).toBeLessThan(FIRST_LOAD_BUDGET_BYTES);
});

test("an action from before the reducer has loaded is applied and saved afterwards", async ({ page }) => {
  const allowLoading = await delayChunks(page, CHUNK_PATTERN);
  await page.goto("./");
  await expect(page.locator("#red-mse")).toHaveAttribute("value", "1.125");
  await getRedSlopeSlider(page).fill("2");
  await page.getByRole("checkbox", { name: "Best fit" }).check();
  allowLoading();
  await expect(page.locator("#best-mse")).toBeVisible();
  await page.reload();
  await expect(page.locator("#best-mse")).toBeVisible();
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
});

test("a line and a value from before the deferred code has loaded are applied and saved", async ({ page }) => {
  const allowLoading = await delayChunks(page, CHUNK_PATTERN);
  await page.goto("./");
  await getRedSlopeSlider(page).fill("2");
  await enterText(page, "Green intercept value", "3/4");
  allowLoading();
  await expect(getTextbox(page, "Green intercept value")).toHaveValue("0.75");
  await page.reload();
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
  await expect(getTextbox(page, "Green intercept value")).toHaveValue("0.75");
});

test("the browser asks before it discards a change that can't be saved yet", async ({ page }) => {
  await delayChunks(page, CHUNK_PATTERN);
  await page.goto("./");
  await getRedSlopeSlider(page).click();
  const dialog = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await dialog).type()).toBe("beforeunload");
});

test("the table appears only once its edits can be saved", async ({ page }) => {
  const allowLoading = await delayChunks(page, "**/split_deferred.wasm");
  await page.goto("./", { waitUntil: "commit" });
  await expect(page.locator(".fit > .loading")).toHaveText("Loading…");
  await expect(getTextbox(page, "y, row 1")).toHaveCount(0);
  allowLoading();
  await getTextbox(page, "y, row 1").fill("7.5");
  await page.reload();
  await expect(getTextbox(page, "y, row 1")).toHaveValue("7.5");
});

/** Runs in the page. Sends each control every event that it may handle. A call of a `#[deferred]` function would trap. */
async function dispatchEveryEvent() {
  const dispatchTo = async (element) => {
    if (element.type === "text") element.value = "2 m";
    if (element.matches("select")) element.selectedIndex = 2;
    element.focus();
    for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
    for (const key of ["n", "ArrowUp", "l", "a", "+", "0", "Enter", "Delete"]) {
      for (const type of ["keydown", "keyup"]) element.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
    }
    if (element.type !== "file") element.click();
    await new Promise(requestAnimationFrame);
  };
  for (const control of document.querySelectorAll("#app :is(a, button, input, select, summary, [tabindex])")) {
    await dispatchTo(control);
    for (const item of document.querySelectorAll(".menu-panel :is(button, input)")) await dispatchTo(item);
  }
}

for (const viewport of [{ width: 1366, height: 768 }, { width: 390, height: 720 }]) {
  test(`no control calls deferred code before it has loaded, at a width of ${viewport.width}`, async ({ page }) => {
    const allowLoading = await delayChunks(page, CHUNK_PATTERN);
    await page.setViewportSize(viewport);
    await page.goto("./");
    await expectInitialView(page);
    const toScreen = await getSixPointsTransform(page);
    for (const [x, y] of [[4, 4], [3, 4.5], [1.5, 8]]) await dragMouse(page, toScreen(x, y), toScreen(x + 0.5, y + 1));
    for (const value of await getRedSlopeSlider(page).evaluate(({ min, max }) => [min, max])) await getRedSlopeSlider(page).fill(value);
    await page.evaluate(dispatchEveryEvent);
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    await page.emulateMedia({ media: "screen" });
    await expect(page.locator(".plot-surface")).toBeVisible();
    allowLoading();
    await expect(page.locator(".loading")).toHaveCount(0);
    await expect(page.locator("#app")).toBeAttached();
  });
}

test("a link requests its decoders before the page's own code has arrived", async ({ page }) => {
  await page.route("**/page_bg.wasm", () => {});
  const request = page.waitForRequest("**/split_deferred.wasm");
  await page.goto("./#score", { waitUntil: "commit" });
  expect((await request).method()).toBe("GET");
});

test("a view whose chunk fails to load shows an error, and can be retried", async ({ page, guard }) => {
  guard.expectError(/404|WebAssembly/);
  await page.route("**/split_tools.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("./#score");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator("#score-mse")).toHaveAttribute("value", "270000000");
});

test("a view whose chunk is slow to load says so", async ({ page }) => {
  const allowLoading = await delayChunks(page, "**/split_tools.wasm");
  await page.goto("./#score");
  await expect(page.locator("main > .loading")).toHaveText("Loading…");
  allowLoading();
  await expect(page.locator("#score-mse")).toBeVisible();
  await expect(page.locator(".loading")).toHaveCount(0);
});

for (const chunk of ["worker", "reading"]) {
  test(`a file is rejected while the ${chunk} chunk fails to load, and then opens`, async ({ page, context, guard }) => {
    guard.expectError(/404|WebAssembly/);
    await context.route(`**/split_${chunk}.wasm`, (route) => route.fulfill({ status: 404 }));
    await page.goto("./");
    await openFile(page, "two.csv", "x,y\n1,2\n2,3\n");
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    await expectInitialView(page);
    await context.unrouteAll();
    await expectFileImport(page);
  });
}
