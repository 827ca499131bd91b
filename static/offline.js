// Client side of offline support. See also service-worker.js.
"use strict";

/**
 * Reloads if the service worker's release differs from `release`, so that files of two releases never mix.
 * A stale page can come from the HTTP cache, or from the back/forward cache after an update.
 * @param {ServiceWorkerContainer} workers
 * @param {string} release
 */
function reloadOnReleaseMismatch(workers, release) {
  workers.onmessage = (event) => {
    if (event.data !== release) location.reload();
  };
  workers.addEventListener("controllerchange", () => workers.controller?.postMessage({ justOpened: false }));
  addEventListener("pageshow", () => workers.controller?.postMessage({ justOpened: true }));
}

async function enableOfflineMode() {
  const release = document.querySelector('meta[name="release"]')?.getAttribute("content");
  if (!release) return;
  reloadOnReleaseMismatch(navigator.serviceWorker, release);
  // Filling the cache any sooner would compete with the first load.
  await new Promise((resolve) => addEventListener("mse-lab-started", resolve));
  await navigator.serviceWorker.register("service-worker.js");
}

// Plain HTTP and frames without storage have no service workers. The page works there, online.
enableOfflineMode().catch((error) => console.info("MSE Lab will not work offline here:", error));
