// The syllabus's terms are on screen, and "error" never stands for a residual in Fit.
import { clickMenuItem, enterText, getCheckbox, openSection } from "./support/fit.js";
import { expect, test } from "./support/test.js";

async function expectTerms(locator, terms) {
  for (const term of terms) await expect(locator).toContainText(term, { ignoreCase: true, useInnerText: true });
}

test("the title, description and link preview say what the page is", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("#red-mse")).toBeVisible();
  const subject = /least-squares regression.*mean squared error/;
  await expect(page).toHaveTitle(subject);
  for (const selector of ['[name="description"]', '[property="og:title"]', '[property="og:description"]']) {
    await expect(page.locator(`meta${selector}`)).toHaveAttribute("content", subject);
  }
});

test("Fit uses the syllabus's terms", async ({ page }) => {
  await page.goto("./");
  const view = page.locator(".fit");
  await expectTerms(view, ["mean squared error", "residual", "regression", "correlation"]);
  await getCheckbox(page, "Best fit").check();
  for (const name of ["Predict", "Report"]) await openSection(page, name);
  await enterText(page, "Predict y at x", "4.5");
  await expectTerms(view, ["least-squares regression", "correlation r", "standard error", "confidence interval", "prediction interval"]);
  await expect(view).not.toContainText(/(?<!squared |standard |absolute )\berrors?\b(?! landscape)/i, { useInnerText: true });

  await clickMenuItem(page, "Data", "Add error bars");
  await enterText(page, "Uncertainty", "2");
  await openSection(page, "Compare models");
  await expectTerms(view, ["weighted least squares", "training", "test set", "cross-validation"]);
});

test("Learn and Score use the syllabus's terms", async ({ page }) => {
  await page.goto("./#learn");
  const terms = ["mean squared error", "residual", "confidence interval"];
  await expectTerms(page.locator("#app"), [...terms, "least-squares regression", "correlation", "prediction interval", "training set", "test set"]);
  await page.getByRole("navigation").getByRole("link", { name: "Score", exact: true }).click();
  await expect(page.locator("#score-mse")).toBeVisible();
  await page.getByText("More measures").click();
  await expectTerms(page.locator("#app"), terms);
});
