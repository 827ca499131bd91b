// Loads the wasm app, and shows an error message if it fails to start or crashes.
"use strict";

/** @typedef {{ title: string, advice: string }} Failure */

/** @satisfies {Record<string, Failure>} */
const FAILURES = {
  noServer: {
    title: "MSE Lab needs a web server",
    advice: "Browsers don't run it straight from a folder. Put the folder on any static host and open it from there.",
  },
  noWasm: {
    title: "MSE Lab needs WebAssembly",
    advice: "It is missing or switched off in this browser. Allow it for this page, or use a current Chrome, Edge, Firefox or Safari.",
  },
  tooOld: {
    title: "MSE Lab needs a newer browser",
    advice: "It runs in Chrome or Edge 111, Firefox 114, Safari 16.4 and later. Update this one, or use another.",
  },
  notLoaded: {
    title: "MSE Lab could not be loaded",
    advice: "Part of the page did not arrive or could not be started. Check your connection, then reload.",
  },
  crashed: {
    title: "MSE Lab has stopped",
    advice: "This is a fault in the page, not something you did. Reload to return to your work. If it stops again, start afresh.",
  },
};

/** The module `(func (result v128) i32.const 0 i8x16.splat i8x16.popcnt)`. */
const SIMD_MODULE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11,
]);

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} parent
 * @returns {T}
 */
function getRequiredElement(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`index.html has no ${selector}`);
}

/**
 * Replaces the app with a message. The first failure is the cause, so later ones are ignored.
 * @param {Failure} failure
 */
function showFailure({ title, advice }) {
  const app = document.getElementById("app");
  if (!app) return;
  const message = document.importNode(getRequiredElement("#loader-failure", HTMLTemplateElement).content, true);
  const heading = getRequiredElement("h1", HTMLHeadingElement, message);
  heading.textContent = title;
  getRequiredElement("p", HTMLParagraphElement, message).textContent = advice;
  getRequiredElement("button", HTMLButtonElement, message).addEventListener("click", () => location.reload());
  // Uses a link, so that Back returns to the document in the URL fragment.
  getRequiredElement("a", HTMLAnchorElement, message).href = location.href.split("#")[0];
  app.replaceWith(message);
  heading.focus();
}

/** @returns {Failure | undefined} why the page can't run here */
function findMissingBrowserFeature() {
  if (location.protocol === "file:") return FAILURES.noServer;
  if (typeof WebAssembly !== "object") return FAILURES.noWasm;
  // Of the required features, SIMD shipped last in Safari, and `color-mix()` last in Chrome.
  const isSupported = WebAssembly.validate(SIMD_MODULE) && CSS.supports("color", "color-mix(in srgb, red, blue)");
  if (!isSupported) return FAILURES.tooOld;
  return undefined;
}

/**
 * Running out of memory traps without passing through Rust's panic hook.
 * @param {unknown} error
 */
function reportTrap(error) {
  if (error instanceof WebAssembly.RuntimeError) showFailure(FAILURES.crashed);
}

/**
 * Shows the fraction of `byteCount` decoded bytes that `body` has delivered.
 * @param {ReadableStream<Uint8Array>} body
 * @param {number} byteCount
 */
async function showProgress(body, byteCount) {
  const bar = Object.assign(document.createElement("progress"), { max: byteCount, value: 0, ariaLabel: "Download" });
  document.querySelector(".loader-waiting [role=status]")?.after(bar);
  await body.pipeTo(new WritableStream({ write: (bytes) => void (bar.value += bytes.length) }));
}

/**
 * Downloads the code that opens saved work beside the page's own, if the address has any.
 * @param {HTMLLinkElement} wasmLink
 */
function preloadDeferredChunk(wasmLink) {
  if (!location.hash) return;
  for (const file of wasmLink.dataset.deferredFiles?.split(" ") ?? []) {
    const attributes = { rel: "preload", as: "fetch", crossOrigin: "anonymous", href: new URL(file, wasmLink.href).href };
    document.head.append(Object.assign(document.createElement("link"), attributes));
  }
}

/** scripts/split.sh writes the link's data attributes, so a debug build has none. */
async function fetchWasm() {
  const link = getRequiredElement("#page-wasm", HTMLLinkElement);
  preloadDeferredChunk(link);
  const response = await fetch(link.href);
  const body = response.ok && link.dataset.byteCount ? response.clone().body : null;
  // A failed download is reported by the instantiation.
  if (body) showProgress(body, Number(link.dataset.byteCount)).catch(() => {});
  return response;
}

async function startApp() {
  const failure = findMissingBrowserFeature();
  if (failure) return showFailure(failure);

  addEventListener("mse-lab-panic", () => showFailure(FAILURES.crashed));
  addEventListener("error", (event) => reportTrap(event.error));
  addEventListener("unhandledrejection", (event) => reportTrap(event.reason));
  try {
    /** @type {[{ default: (options: { module_or_path: Response }) => Promise<unknown> }, Response]} */
    const [bindings, wasm] = await Promise.all([import(getRequiredElement("#page-script", HTMLLinkElement).href), fetchWasm()]);
    await bindings.default({ module_or_path: wasm });
    dispatchEvent(new Event("mse-lab-started"));
  } catch (error) {
    console.error(error);
    reportTrap(error);
    showFailure(FAILURES.notLoaded);
  }
}

startApp();
