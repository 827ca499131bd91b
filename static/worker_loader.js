// Runs the app's wasm in a worker. The first message contains the script URL and the compiled module.
"use strict";

/**
 * Holds a lock for the worker's lifetime, and posts its name. The page requests the same lock, so it
 * learns of a worker that ends without an `error` event, as when the system kills it.
 * @param {LockManager} locks
 * @returns {Promise<void>} resolves once the lock is held, or has been refused as in a sandboxed frame
 */
function holdLifetimeLock(locks) {
  const name = crypto.randomUUID();
  return new Promise((resolve) => {
    const holdForever = () => {
      postMessage(name);
      resolve();
      return new Promise(() => {});
    };
    locks.request(name, holdForever).catch(() => resolve());
  });
}

/** @param {MessageEvent<[string, WebAssembly.Module]>} event */
async function startWorker({ data: [scriptUrl, module] }) {
  // Locks exist only in secure contexts.
  const lockHeld = navigator.locks && holdLifetimeLock(navigator.locks);
  /** @type {{ default: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown> }} */
  const bindings = await import(new URL(scriptUrl, location.href).href);
  await lockHeld;
  await bindings.default({ module_or_path: module });
}

// A worker's errors propagate to the page but its unhandled rejections do not, so report them as errors.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  reportError(event.reason);
});
addEventListener("message", startWorker, { once: true });
