// Help: the manual's pages and the glossary, inside the page.
import { expectInitialView } from "./support/app.js";
import { getButton } from "./support/fit.js";
import { DIST } from "./support/host.js";
import { expect, test } from "./support/test.js";

const getLink = (scope, name) => scope.getByRole("link", { name, exact: true });
const getHelp = (page) => page.getByRole("dialog", { name: "Help" });
const getHeading = (page, name) => getHelp(page).getByRole("heading", { name, exact: true });

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await expectInitialView(page);
});

test("Help shows the manual's pages, pictures and links without leaving the page", async ({ page }) => {
  const address = page.url();
  await getLink(page, "Help").click();
  const article = getHelp(page).getByRole("article");
  await getLink(article, "A lab report").click();
  await expect.poll(() => article.getByRole("img").first().evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await article.locator('[href$="maths.html#statistics"]').first().click();
  await expect(getHeading(page, "Statistics")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(getLink(page, "Help")).toBeFocused();
  expect(page.url()).toBe(address);
});

test("a term leads to its glossary entry, which also opens by itself", async ({ page }) => {
  const term = getLink(page, "mean squared error").first();
  await term.click();
  await expect(getHeading(page, "Mean squared error")).toBeInViewport();
  await page.goto(await term.getAttribute("href"));
  await expect(page).toHaveTitle("Glossary · MSE Lab");
  await getLink(page, "Open MSE Lab").click();
  await expectInitialView(page);
});

test("a page that fails to load can be retried", async ({ page, guard }) => {
  guard.expectError(/404/);
  await page.route("**/help-contents.html", (route) => route.fulfill({ status: 404 }));
  await getLink(page, "Help").click();
  await expect(getHelp(page).getByRole("alert")).toContainText("could not be loaded");
  await page.unrouteAll();
  await getButton(page, "Try again").click();
  await expect(getHeading(page, "Contents")).toBeVisible();
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("Help works offline, though it was never opened online", async ({ page, host }) => {
    const server = await host({ "/lab/": DIST });
    await page.goto(`${server.origin}/lab/`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    server.stop();
    await page.reload();
    await getLink(page, "Help").click();
    await getLink(getHelp(page).getByRole("navigation"), "A class").click();
    await expect.poll(() => getHelp(page).getByRole("img").first().evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  });
});

test("with Help and its terms, a laptop's first screen has at most 38 controls", async ({ page }) => {
  const countInViewport = (controls) => controls.filter((control) => control.checkVisibility() && control.getBoundingClientRect().top < innerHeight).length;
  expect(await page.locator("a[href], button, input, select, summary, textarea").evaluateAll(countInViewport)).toBeLessThanOrEqual(38);
});
