import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** @returns {string | undefined} the Chromium on PATH; without one, Playwright uses its own */
export function findChromium() {
  return NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}
