// A browser's translator replaces text nodes with <font> elements, except under translate="no".
import { enterText, getButton, getCheckbox, getSlider, openSection, selectPreset } from "./support/fit.js";
import { expect, test } from "./support/test.js";

/** Runs in the page. Translates each text node to «text», now and whenever the page changes. */
function startTranslator() {
  const translatePage = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    for (const node of nodes) {
      if (!node.data.trim() || !node.parentElement.translate || node.parentElement.closest("font, math, textarea, noscript")) continue;
      const font = document.createElement("font");
      font.textContent = `«${node.data}»`;
      font.dataset.original = node.data;
      node.before(font);
      node.remove();
    }
  };
  translatePage();
  globalThis.translatorTimer = setInterval(translatePage, 50);
}

/** Runs in the page: the translator's "Show original". */
function stopTranslator() {
  clearInterval(globalThis.translatorTimer);
  for (const font of document.querySelectorAll("font")) font.replaceWith(font.dataset.original);
}

const getText = (page) => page.locator("main").evaluate((main) => main.textContent.replace(/[«»]/g, ""));

/** Runs `steps` with and without the translator, and expects the same text after each. */
async function expectSameText(page, browser, url, steps) {
  const reference = await (await browser.newContext({ baseURL: test.info().project.use.baseURL, viewport: page.viewportSize() })).newPage();
  for (const target of [reference, page]) {
    await target.goto(url);
    await expect(target.locator("data").first()).toBeAttached();
  }
  await page.evaluate(startTranslator);
  const haveSameText = async () => expect(await getText(page)).toBe(await getText(reference));
  for (const step of steps) {
    await step(reference);
    await step(page);
    await expect(haveSameText).toPass({ timeout: 10_000 });
  }
  await expect(page.locator("data font, .equation font")).toHaveCount(0);
  return haveSameText;
}

/** Returns the translated texts that have a digit and are not part of a sentence. */
function findTranslatedNumbers(page) {
  return page.locator("main :not(option) > font").evaluateAll((fonts) =>
    fonts.filter((font) => /\d/.test(font.textContent) && !/\p{L}{3}/u.test(font.parentElement.textContent)).map((font) => font.textContent));
}

// Accessible names contain the translation's marks, so these locate controls by a part of the name.
const findCheckbox = (page, name) => page.getByRole("checkbox", { name });

test("Fit stays current under a translator", async ({ page, browser }) => {
  const haveSameText = await expectSameText(page, browser, "./", [
    (target) => getSlider(target, "Red slope").fill("2"),
    (target) => findCheckbox(target, "Best fit").check(),
    (target) => openSection(target, "Report"),
    (target) => openSection(target, "Predict"),
    (target) => target.getByRole("textbox", { name: "Predict y at x" }).fill("4.5").then(() => target.keyboard.press("Enter")),
  ]);
  await expect(page.locator("#red-mse")).toHaveText("5");
  await expect(page.locator(".verdict")).toContainText("«");
  await expect.poll(() => findTranslatedNumbers(page)).toEqual([]);
  await page.evaluate(stopTranslator);
  await expect(haveSameText).toPass({ timeout: 10_000 });
  await expect(getCheckbox(page, "Best fit")).toBeChecked();
});

test("a change of preset replaces every translated sentence and equation", async ({ page, browser }) => {
  const selectMoore = (target) => target.getByRole("combobox", { name: "Data set" }).selectOption({ index: 1 });
  await expectSameText(page, browser, "./", [selectMoore]);
  await expect(page.locator(".equation").first()).toContainText("ln y");
  await page.evaluate(stopTranslator);
  await selectPreset(page, "Six points");
  await enterText(page, "Red slope value", "2");
  await expect(page.locator("#red-mse")).toHaveText("5");
});

test("Score stays current under a translator", async ({ page, browser }) => {
  const editCell = (target) => target.locator("td input").nth(1).fill("100000").then(() => target.keyboard.press("Enter"));
  await expectSameText(page, browser, "./#score", [editCell, (target) => target.getByRole("button", { name: "Add a model" }).click()]);
  await expect(page.locator("#score-mse")).not.toHaveAttribute("value", "270000000");
  await expect.poll(() => findTranslatedNumbers(page)).toEqual([]);
});

test("Learn stays current under a translator", async ({ page }) => {
  await page.goto("./#learn");
  const answer = page.locator('[name="square1"]');
  await answer.scrollIntoViewIfNeeded();
  await page.evaluate(startTranslator);
  await answer.fill("99");
  await expect(answer).toHaveAccessibleDescription(/^«.+»$/);
  const figure = page.locator('[data-scene="challenge"]');
  await figure.scrollIntoViewIfNeeded();
  const before = await figure.locator("data").first().textContent();
  await figure.getByRole("slider").first().press("End");
  await expect(figure.locator("data").first()).not.toHaveText(before);
  await expect(page.locator('data font, .equation font, [data-live]:not([data-live$=".note"]) font')).toHaveCount(0);
  await page.evaluate(stopTranslator);
  await expect(getButton(page, "Next")).toBeAttached();
});
