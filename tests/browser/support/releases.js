import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DIST } from "./host.js";

/**
 * Copies the build to `directory` as a new release that differs in worker_loader.js, whose name has no hash.
 * @param {string} directory
 * @param {string} appendedText the text to append to worker_loader.js
 */
export function buildRelease(directory, appendedText) {
  cpSync(DIST, directory, { recursive: true });
  appendFileSync(join(directory, "worker_loader.js"), appendedText);
  execFileSync("sh", [resolve(import.meta.dirname, "../../../scripts/stamp-release.sh"), directory]);
  return directory;
}

export function readReleaseId(directory) {
  return readFileSync(join(directory, "index.html"), "utf8").match(/name="release" content="(\w+)"/)[1];
}

/** Runs in the page. Triggers a service worker update and returns the worker's final state. */
export async function checkForUpdate() {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  // The browser's own check may have found it first.
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) await new Promise((resolve) => (worker.onstatechange = resolve));
  return worker.state;
}
