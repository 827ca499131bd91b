import { cpSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expectFileImport, expectInitialView, getRedSlopeSlider } from "./support/app.js";
import { DIST } from "./support/host.js";
import { buildRelease, checkForUpdate, readReleaseId } from "./support/releases.js";
import { expect, test } from "./support/test.js";

test.use({ serviceWorkers: "allow" });

const APPENDED_TEXT = "// changed";
const buildNextRelease = (appendedText = APPENDED_TEXT) => buildRelease(test.info().outputPath("next-release"), appendedText);

async function openAndWaitForServiceWorker(page, url) {
  await page.goto(url);
  await expectInitialView(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

const fetchWorker = (page) => page.evaluate(async () => (await fetch("worker_loader.js")).text());
const getCacheNames = (page) => page.evaluate(() => caches.keys());

async function expectRelease(page, directory) {
  await expect(page.locator('meta[name="release"]')).toHaveAttribute("content", readReleaseId(directory));
}

test("after one visit, every file is cached and the page works with no host", async ({ page, host }) => {
  const { origin, stop } = await host({ "/lab/": DIST });
  await openAndWaitForServiceWorker(page, `${origin}/lab/`);
  stop();

  await page.goto(`${origin}/lab/?from=course`);
  await expectInitialView(page);
  await expectFileImport(page);
  // Hosts often hide dotfiles, such as the lock that Trunk leaves, so those are not cached.
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "service-worker.js" && !entry.name.startsWith("."))
    .map((entry) => relative(DIST, join(entry.parentPath, entry.name)));
  expect(files).toContainEqual(expect.stringMatching(/^lesson\/.*\.html$/));
  const statuses = await page.evaluate((paths) => Promise.all(paths.map(async (path) => (await fetch(path)).status)), files);
  expect(statuses).toEqual(files.map(() => 200));
});

test("a cache that was deleted is filled again at the next visit", async ({ page, host }) => {
  const { origin, stop } = await host({ "/lab/": DIST });
  await openAndWaitForServiceWorker(page, `${origin}/lab/`);
  const [name] = await getCacheNames(page);
  const countFiles = () => page.evaluate(async (name) => ((await caches.has(name)) ? (await (await caches.open(name)).keys()).length : 0), name);
  const files = await countFiles();
  await page.evaluate((name) => caches.delete(name), name);

  await page.reload();
  await expect.poll(countFiles).toBe(files);
  stop();
  await page.reload();
  await expectInitialView(page);
  await expectFileImport(page);
});

test("a new release replaces the old cache whole and keeps the user's work", async ({ page, host }) => {
  const directories = { "/lab/": DIST };
  // A long `max-age`, so that the HTTP cache also holds the old files.
  const { origin, stop } = await host(directories, { headers: { "Cache-Control": "max-age=3600" } });
  await openAndWaitForServiceWorker(page, `${origin}/lab/`);
  await getRedSlopeSlider(page).fill("2");
  await expect(page).toHaveURL(/#./);
  await page.evaluate(() => new Promise((resolve) => (indexedDB.open("kept").onsuccess = resolve)));

  const nextDirectory = (directories["/lab/"] = buildNextRelease());
  expect(await page.evaluate(checkForUpdate)).toBe("activated");
  stop();
  await page.reload();

  await expectRelease(page, nextDirectory);
  await expect(getRedSlopeSlider(page)).toHaveValue("2");
  expect(await fetchWorker(page)).toContain(APPENDED_TEXT);
  expect(await getCacheNames(page)).toEqual([expect.stringContaining(readReleaseId(nextDirectory))]);
  expect(await page.evaluate(() => indexedDB.databases())).toContainEqual({ name: "kept", version: 1 });
});

test("an open tab keeps its whole release until it is the last and reloads", async ({ page, context, host }) => {
  const directories = { "/lab/": DIST };
  const { origin } = await host(directories);
  await openAndWaitForServiceWorker(page, `${origin}/lab/`);
  const nextDirectory = (directories["/lab/"] = buildNextRelease());
  expect(await page.evaluate(checkForUpdate)).toBe("activated");

  const secondPage = await context.newPage();
  await openAndWaitForServiceWorker(secondPage, `${origin}/lab/`);
  await expectFileImport(page);
  for (const tab of [page, secondPage]) {
    await expectRelease(tab, DIST);
    expect(await fetchWorker(tab)).not.toContain(APPENDED_TEXT);
  }

  await secondPage.close();
  await page.reload();
  await expectRelease(page, nextDirectory);
});

test("a page that is older than the first release cached reloads itself", async ({ page, host }) => {
  const directories = { "/lab/": DIST };
  const { origin } = await host(directories);
  const nextDirectory = buildNextRelease();
  // Defers service worker registration until the host serves the next release.
  await page.addInitScript(() => {
    const register = navigator.serviceWorker.register.bind(navigator.serviceWorker);
    navigator.serviceWorker.register = (script) => (window.register = () => void register(script));
  });
  await page.goto(`${origin}/lab/`);
  await expectInitialView(page);
  directories["/lab/"] = nextDirectory;
  await page.evaluate(() => window.register());

  await expectRelease(page, nextDirectory);
});

test("a partially uploaded release is not cached", async ({ page, host }) => {
  const directories = { "/lab/": DIST };
  const { origin } = await host(directories);
  await openAndWaitForServiceWorker(page, `${origin}/lab/`);
  const nextDirectory = (directories["/lab/"] = buildNextRelease());
  cpSync(join(DIST, "worker_loader.js"), join(nextDirectory, "worker_loader.js"));

  expect(await page.evaluate(checkForUpdate)).toBe("redundant");
  await page.reload();
  await expectInitialView(page);
  expect(await getCacheNames(page)).toEqual([expect.stringContaining(readReleaseId(DIST))]);
});

test("copies on one origin, even one inside another, keep their own caches", async ({ page, host }) => {
  const directories = { "/lab/inner/": buildNextRelease(), "/other/": DIST, "/lab/": DIST };
  const { origin, stop } = await host(directories);
  for (const path of Object.keys(directories)) await openAndWaitForServiceWorker(page, origin + path);
  stop();

  for (const [path, directory] of Object.entries(directories)) {
    await openAndWaitForServiceWorker(page, origin + path);
    await expectRelease(page, directory);
  }
});

test("the development server's rebuilds show at the first reload", async ({ page, host }) => {
  const directories = { "/": DIST };
  const { origin } = await host(directories, { headers: { "X-Rebuilds": "yes" } });
  await openAndWaitForServiceWorker(page, origin);
  const nextDirectory = (directories["/"] = buildNextRelease());

  const response = await page.reload();
  expect(await response.text()).toContain(readReleaseId(nextDirectory));
  expect(await fetchWorker(page)).toContain(APPENDED_TEXT);
});

test("a release's name depends on its contents alone", () => {
  expect(readReleaseId(buildNextRelease(""))).toBe(readReleaseId(DIST));
  expect(readReleaseId(buildNextRelease())).not.toBe(readReleaseId(DIST));
});
