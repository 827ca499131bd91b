// Run from the project root, which the patterns below are relative to.
import js from "@eslint/js";
import playwright from "eslint-plugin-playwright";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig(
  globalIgnores(["**/target", "**/dist", "test-results"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["static/*.js"],
    ignores: ["static/service-worker.js"],
    languageOptions: { sourceType: "script", ecmaVersion: 2020, globals: globals.browser },
  },
  {
    files: ["static/service-worker.js"],
    languageOptions: { sourceType: "script", globals: globals.serviceworker },
  },
  { files: ["static/worker_loader.js"], languageOptions: { globals: globals.worker } },
  {
    // These run in Node and send functions to the browser.
    ignores: ["static/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["tests/browser/**/*.spec.js"],
    extends: [playwright.configs["flat/recommended"]],
    rules: {
      "playwright/expect-expect": ["error", { assertFunctionPatterns: ["^expect"] }],
      "no-restricted-imports": [
        "error",
        { name: "@playwright/test", importNames: ["test"], message: "support/test.js exports a `test` that fails on console errors." },
      ],
    },
  },
);
