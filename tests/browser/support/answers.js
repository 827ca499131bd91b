import { enterText, getButton, getTextbox } from "./fit.js";
import { expect } from "./test.js";

export const getRanking = (page) => page.getByRole("region", { name: "The class’s lines" });
export const getRankingRows = (page) => getRanking(page).locator("tbody tr");

/** Opens `link` in a new browser context with the options `device`. */
export async function openInNewContext({ browser, guard }, link, device = {}) {
  const page = await guard.watchContext(await browser.newContext(device)).newPage();
  await page.goto(link);
  return page;
}

/** Returns the text that the student `name` hands in for the current curve. */
export async function submitCurve(page, name) {
  await getButton(page, "Hand in").click();
  await getTextbox(page, "Your name").fill(name);
  await expect(page.locator("#hand-in")).toContainText(name);
  return page.locator("#hand-in").textContent();
}

export async function submitLine(page, name, slope, intercept) {
  await enterText(page, "Red slope value", String(slope));
  await enterText(page, "Red intercept value", String(intercept));
  return submitCurve(page, name);
}

export async function addAnswers(page, text) {
  await getTextbox(page, "Answers").fill(text);
  await getButton(page, "Add answers").click();
}
