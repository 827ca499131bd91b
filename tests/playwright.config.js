import { defineConfig } from "@playwright/test";
import { findChromium } from "./browser/support/chromium.js";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  globalSetup: "./browser/support/serve-dist.js",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: {
    // Set by the global set-up, before the test processes read this file.
    baseURL: process.env.MSE_LAB_URL,
    viewport: { width: 1366, height: 768 },
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium() },
  },
});
