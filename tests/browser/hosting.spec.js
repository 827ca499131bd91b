import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expectFileImport, expectInitialView, getRedSlopeSlider } from "./support/app.js";
import { DIST } from "./support/host.js";
import { blockStorage } from "./support/saving.js";
import { expect, test } from "./support/test.js";

const PAGE_WASM = /page[^/]*_bg\.wasm$/;

async function expectFailure(page, title) {
  await expect(page.getByRole("alert").getByRole("heading")).toHaveText(title);
  await expect(page.getByRole("button", { name: "Reload" })).toBeVisible();
  await expect(page.locator("#app")).toHaveCount(0);
}

/** Yew panics when a `setAttribute` call throws. */
async function triggerPanic(page) {
  await expect(page.getByRole("table", { name: "The arithmetic" })).toBeAttached();
  await page.evaluate(() => {
    const { setAttribute } = Element.prototype;
    Element.prototype.setAttribute = () => {
      Element.prototype.setAttribute = setAttribute;
      throw new Error("refused");
    };
  });
  await page.getByRole("button", { name: "Share" }).click();
}

for (const url of ["/", "/a/b%20c/index.html?from=course"]) {
  test(`works at ${url}`, async ({ page, host }) => {
    const { origin } = await host({ [url.replace(/[^/]*$/, "")]: DIST });
    await page.goto(origin + url);
    await expectInitialView(page);
    await expectFileImport(page);
  });
}

test("the policy blocks inline scripts, inline styles and other origins", async ({ page, guard, host }) => {
  guard.expectError(/Content Security Policy/);
  const otherHost = await host({ "/": DIST }, { headers: { "Access-Control-Allow-Origin": "*" } });
  await page.goto("./");
  await page.evaluate((url) => {
    window.violations = [];
    addEventListener("securitypolicyviolation", (event) => window.violations.push(event.effectiveDirective));
    for (const [tag, text] of Object.entries({ script: "0", style: "a {}" })) {
      document.head.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
    }
    fetch(url).catch(() => {});
  }, otherHost.origin);
  await expect
    .poll(() => page.evaluate(() => window.violations.toSorted()))
    .toEqual(["connect-src", "script-src-elem", "style-src-elem"]);
  await expect(page.locator('meta[http-equiv="Content-Security-Policy"]')).not.toHaveAttribute("content", /'unsafe-/);
});

test.describe("never a blank page", () => {
  test("while the wasm is loading", async ({ page }) => {
    const routePromise = new Promise((resolve) => page.route(PAGE_WASM, resolve));
    await page.goto("./", { waitUntil: "domcontentloaded" });
    await expect(page.getByRole("status")).toHaveText("Loading…");
    await (await routePromise).continue();
    await expectInitialView(page);
    await expect(page.locator(".loader")).toHaveCount(0);
  });

  for (const [failure, pattern, response] of [
    ["the wasm is missing", PAGE_WASM, { status: 404 }],
    ["the wasm is damaged", PAGE_WASM, { contentType: "application/wasm", body: "\0asm" }],
    ["its script is missing", /\/page[^/]*\.js$/, { status: 404 }],
  ]) {
    test(`when ${failure}`, async ({ page, guard }) => {
      guard.expectError(/404|WebAssembly|dynamically imported module/);
      await page.route(pattern, (route) => route.fulfill(response));
      await page.goto("./");
      await expectFailure(page, "MSE Lab could not be loaded");
      await page.unrouteAll();
      await page.getByRole("button", { name: "Reload" }).click();
      await expectInitialView(page);
    });
  }

  for (const [feature, removeFeature, title] of [
    ["WebAssembly", () => delete window.WebAssembly, "MSE Lab needs WebAssembly"],
    ["SIMD", () => (WebAssembly.validate = () => false), "MSE Lab needs a newer browser"],
    ["mixed colours", () => (CSS.supports = () => false), "MSE Lab needs a newer browser"],
  ]) {
    test(`without ${feature}`, async ({ page }) => {
      await page.addInitScript(removeFeature);
      await page.goto("./");
      await expectFailure(page, title);
    });
  }

  test("opened from a file: URL", async ({ page, guard }) => {
    guard.expectError(/CORS policy|ERR_FAILED/);
    await page.goto(pathToFileURL(join(DIST, "index.html")).href);
    await expectFailure(page, "MSE Lab needs a web server");
  });

  test("after a panic, Reload keeps the work and Start afresh drops the fragment", async ({ page, guard, baseURL }) => {
    guard.expectError(/panicked at/);
    guard.expectError(/unreachable/);
    await page.goto("./");
    await getRedSlopeSlider(page).fill("2");
    await expect(page).toHaveURL(/#./);
    await triggerPanic(page);
    await expectFailure(page, "MSE Lab has stopped");
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await page.getByRole("button", { name: "Reload" }).click();
    await expect(getRedSlopeSlider(page)).toHaveValue("2");

    await triggerPanic(page);
    await expect(page.getByRole("link", { name: "Start afresh" })).toHaveAttribute("href", baseURL);
    await page.getByRole("link", { name: "Start afresh" }).click();
    await expectInitialView(page);
  });

  test("after a trap that skips the panic hook", async ({ page, guard }) => {
    guard.expectError(/unreachable/);
    await page.goto("./");
    await expectInitialView(page);
    await page.evaluate(() => void Promise.reject(new WebAssembly.RuntimeError("unreachable")));
    await expectFailure(page, "MSE Lab has stopped");
  });

  test.describe("without JavaScript", () => {
    test.use({ javaScriptEnabled: false });

    test("it says so, and does not claim to be loading", async ({ page }) => {
      await page.goto("./");
      await expect(page.getByRole("heading")).toHaveText("MSE Lab needs JavaScript");
      await expect(page.getByText("Loading…")).toBeHidden();
    });
  });
});

test.describe("in a frame on another origin", () => {
  /** Opens a course page with `url` in an iframe, and returns the frame. */
  async function embedInCoursePage({ page, host }, url, attributes) {
    const courseDirectory = test.info().outputPath("course");
    mkdirSync(courseDirectory);
    const frame = `<iframe src="${url}" ${attributes} width="1200" height="700"></iframe>`;
    writeFileSync(join(courseDirectory, "index.html"), `<!doctype html><link rel="icon" href="data:,">${frame}`);
    await page.goto((await host({ "/": courseDirectory })).origin);
    return page.frameLocator("iframe");
  }

  async function expectSlidersToWork(frame) {
    await expectInitialView(frame);
    await getRedSlopeSlider(frame).press("ArrowRight");
    await expect(frame.locator("#red-mse")).not.toHaveAttribute("value", "1.125");
  }

  test("sandboxed, with storage blocked", async ({ page, host, baseURL }) => {
    await page.addInitScript(blockStorage);
    const frame = await embedInCoursePage({ page, host }, baseURL, 'sandbox="allow-scripts allow-same-origin"');
    await expectSlidersToWork(frame);
    await expectFileImport(frame);
  });

  test("with no origin of its own, from a host that allows any", async ({ page, host }) => {
    const { origin } = await host({ "/": DIST }, { headers: { "Access-Control-Allow-Origin": "*" } });
    await expectSlidersToWork(await embedInCoursePage({ page, host }, origin, 'sandbox="allow-scripts"'));
  });

  test("with no origin of its own, from any other host, it says it can't load", async ({ page, host, guard, baseURL }) => {
    guard.expectError(/CORS policy|ERR_FAILED|Failed to fetch/);
    await expectFailure(await embedInCoursePage({ page, host }, baseURL, 'sandbox="allow-scripts"'), "MSE Lab could not be loaded");
  });
});
