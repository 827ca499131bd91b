// Stores each release in a separate cache, and serves every tab from the oldest cache.
// A new release takes effect when the older caches are deleted, which is deferred until no tab uses them.
"use strict";

/**
 * Written by scripts/stamp-release.sh. `files` gives each path's SHA-256 in hex.
 * @type {{ id: string, files: Record<string, string> }}
 */
const RELEASE = { id: "", files: {} };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
// Caches belong to the origin, which other copies of the page may share.
const CACHE_PREFIX = `mse-lab ${SCOPE} `;
const CACHE = CACHE_PREFIX + RELEASE.id;
const PAGE = "index.html";

/**
 * Fetches `path` and rejects unless its hash is `sha256`, so a partially uploaded release is never cached.
 * @param {string} path
 * @param {string} sha256
 */
async function downloadVerified(path, sha256) {
  const digest = sha256.replace(/../g, (byte) => String.fromCharCode(parseInt(byte, 16)));
  const response = await fetch(path, { cache: "no-cache", integrity: `sha256-${btoa(digest)}` });
  // Some hosts redirect index.html to its directory, and a browser won't open a response marked as redirected.
  return response.redirected ? new Response(response.body, response) : response;
}

async function fillCache() {
  const downloads = await Promise.all(
    Object.entries(RELEASE.files).map(async ([path, sha256]) => ({ path, response: await downloadVerified(path, sha256) })),
  );
  const cache = await caches.open(CACHE);
  await Promise.all(downloads.map(({ path, response }) => cache.put(path, response)));
}

async function installRelease() {
  await fillCache();
  await worker.skipWaiting();
}

/** Returns the names of this scope's caches, oldest first. */
async function listCacheNames() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
}

/** @param {string} path */
async function lookUpCache(path) {
  const [cacheName = CACHE] = await listCacheNames();
  const response = await caches.match(path, { cacheName, ignoreVary: true });
  // Trunk.toml has the development server send this header.
  const mayBeStale = response?.headers.has("X-Rebuilds");
  return { response, mayBeStale, release: cacheName.slice(CACHE_PREFIX.length) };
}

/**
 * @param {string} url
 * @returns {string | undefined} the path of `url` relative to `SCOPE`, if it is in scope
 */
function getRelativePath(url) {
  return url.startsWith(SCOPE) ? url.slice(SCOPE.length).split(/[?#]/)[0] || PAGE : undefined;
}

async function listOpenTabs() {
  return (await worker.clients.matchAll()).filter((tab) => getRelativePath(tab.url) === PAGE);
}

/**
 * Deletes the old caches unless another tab is open, since that tab may still load its release's worker or lesson.
 * @param {boolean} isListed whether `listOpenTabs` includes the navigating tab
 */
async function deleteOldCachesIfUnused(isListed) {
  const isOnlyTab = (await listOpenTabs()).length <= Number(isListed);
  const oldCacheNames = (await listCacheNames()).filter((name) => name !== CACHE);
  const pendingWorker = worker.registration.installing ?? worker.registration.waiting;
  if (isOnlyTab && !pendingWorker) await Promise.all(oldCacheNames.map((name) => caches.delete(name)));
}

/**
 * @param {Request} request
 * @param {string} path
 */
async function handleRequest(request, path) {
  const isReload = request.cache === "no-cache";
  if (request.mode === "navigate" && path === PAGE) await deleteOldCachesIfUnused(isReload);
  const { response, mayBeStale } = await lookUpCache(path);
  if (!response) return fetch(request);
  return mayBeStale ? fetch(request).catch(() => response) : response;
}

/**
 * Posts to every tab the id of the release that a reload would serve.
 * @param {{ justOpened: boolean }} message
 */
async function announceRelease({ justOpened }) {
  // WebKit does not set `request.cache` on a reload, so this is its first opportunity to delete old caches.
  if (justOpened) await deleteOldCachesIfUnused(true);
  const { response, mayBeStale, release } = await lookUpCache(PAGE);
  if (response && !mayBeStale) for (const tab of await listOpenTabs()) tab.postMessage(release);
}

/** Another page of the origin may delete the cache, and nothing is installed again until the next release. */
async function refillCacheIfDeleted() {
  // If the network is down or the host has another release, the cache stays empty.
  if ((await listCacheNames()).length === 0) await fillCache().catch(() => {});
}

worker.addEventListener("install", (event) => event.waitUntil(installRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(announceRelease(event.data).then(refillCacheIfDeleted)));
worker.addEventListener("fetch", (event) => {
  const path = getRelativePath(event.request.url);
  if (path && event.request.method === "GET") event.respondWith(handleRequest(event.request, path));
});
