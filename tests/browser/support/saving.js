import AxeBuilder from "@axe-core/playwright";
import { expectInitialView } from "./app.js";
import { clickMenuItem, enterText, getButton, getCheckbox, getCombobox, getTextbox, waitForRedraw } from "./fit.js";
import { expect } from "./test.js";

export { getButton, getTextbox, enterText };

export const getDataSetSelect = (page) => page.getByRole("combobox", { name: "Data set" });
export const navigateToView = (page, name) => page.getByRole("link", { name, exact: true }).click();

export async function expectExactMetric(page, id, value) {
  await expect(page.locator(`#${id}`)).toHaveAttribute("value", String(value));
}

/** Also waits for the table, which appears once changes can be saved. */
export async function openApp(page) {
  await page.goto("./");
  await expectInitialView(page);
  await expect(page.locator(".arithmetic")).toBeAttached();
}

/** Closes the tab and opens another, as a restart of the browser would. */
export async function reopenTab(page, url = "./") {
  const nextPage = await page.context().newPage();
  const closePromise = page.waitForEvent("close");
  await page.close({ runBeforeUnload: true });
  await closePromise;
  await nextPage.goto(url);
  await expect(nextPage.locator("#point-count")).toBeAttached();
  return nextPage;
}

export async function typePoint(page, x, y) {
  await getDataSetSelect(page).selectOption("Type your own…");
  await enterText(page, "x, row 1", x);
  await enterText(page, "y, row 1", y);
}

export async function openMyWork(page) {
  await getButton(page, "Data").click();
  await getButton(page, "My work").click();
}

/** Creates an exercise from the current document, or a copy of its exercise. Returns its link and embed code. `rules` is keyed by checkbox label. */
export async function createExercise(page, { title, instruction, isLocked = true, rules = {}, holdOut } = {}) {
  await clickMenuItem(page, "Class", "Set an exercise");
  await expect(getTextbox(page, "Title")).toBeVisible();
  if (await getButton(page, "Change a copy").isVisible()) await getButton(page, "Change a copy").click();
  if (title) await getTextbox(page, "Title").fill(title);
  if (instruction) await getTextbox(page, "Instruction").fill(instruction);
  for (const [label, isChecked] of Object.entries({ "Lock the data": isLocked, ...rules })) await getCheckbox(page, label).setChecked(isChecked);
  if (holdOut) await getCombobox(page, "Keep back").selectOption(holdOut);
  await waitForRedraw(page);
  const texts = { link: await getTextbox(page, "Link").inputValue(), code: await getTextbox(page, "Embed code").inputValue() };
  await page.keyboard.press("Escape");
  return texts;
}

/** Opens a CSV file of `rowCount` points, preceded by a comment line. */
export async function openGeneratedCsv(page, name, rowCount) {
  const lines = Array.from({ length: rowCount }, (_, row) => `${row / 4},${(row * 7) % 13}`);
  const buffer = Buffer.from(["# private note", "x,y", ...lines].join("\n"));
  await page.getByLabel("Open file").setInputFiles({ name, mimeType: "text/csv", buffer });
  await expectExactMetric(page, "point-count", rowCount);
}

export async function getShareLink(page) {
  await getButton(page, "Share").click();
  const link = await getTextbox(page, "Link").inputValue();
  await page.keyboard.press("Escape");
  return link;
}

/** Returns one string per record of the object store `store`, after pending writes complete. */
export function readStore(page, store) {
  return page.evaluate(async (store) => {
    const awaitRequest = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if ((await indexedDB.databases()).length === 0) return [];
    const database = await awaitRequest(indexedDB.open("mse-lab"));
    const values = await awaitRequest(database.transaction(store).objectStore(store).getAll());
    database.close();
    return values.map((bytes) => `${bytes.length}: ${bytes.slice(0, 2000).join()}`);
  }, store);
}

export async function expectRecordCount(page, count) {
  await expect.poll(() => readStore(page, "heads")).toHaveLength(count);
}

/** Init script that makes every storage API throw `SecurityError`. */
export function blockStorage() {
  const throwingDescriptor = {
    get() {
      throw new DOMException("Storage is blocked", "SecurityError");
    },
  };
  for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) Object.defineProperty(window, name, throwingDescriptor);
  Object.defineProperty(navigator, "serviceWorker", throwingDescriptor);
}

export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  }
}
