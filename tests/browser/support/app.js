import { resolve } from "node:path";
import { expect } from "./test.js";

const THREE_POINTS = resolve(import.meta.dirname, "../../engines/three-points.csv");

/** @param {import("@playwright/test").Page | import("@playwright/test").FrameLocator} page */
export async function expectInitialView(page) {
  await expect(page.locator("#red-mse")).toHaveAttribute("value", "1.125");
}

/** Imports a file, which exercises the web worker. */
export async function expectFileImport(page) {
  await page.getByLabel("Open file").setInputFiles(THREE_POINTS);
  await expect(page.locator("#point-count")).toHaveAttribute("value", "3");
}

export function getRedSlopeSlider(page) {
  return page.getByRole("slider", { name: "Red slope", exact: true });
}
