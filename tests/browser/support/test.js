import { test as base, expect } from "@playwright/test";
import { startHost } from "./host.js";

/** Collects console errors, uncaught exceptions and requests to other origins. */
class Guard {
  #errors = [];
  #expected = [];
  #origins = new Set();
  #foreignRequests = [];

  /** Monitors a `context` that the test created. The default context is already monitored. */
  watchContext(context) {
    context.on("console", (message) => {
      if (message.type() === "error") this.#errors.push(`${message.text()} (${message.location().url})`);
    });
    context.on("weberror", (webError) => this.#errors.push(String(webError.error())));
    context.on("request", (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith("http") && !this.#origins.has(origin)) this.#foreignRequests.push(request.url());
    });
    return context;
  }

  allowOrigin(url) {
    this.#origins.add(new URL(url).origin);
  }

  /** Errors that match the pattern are allowed, and at least one must occur. */
  expectError(pattern) {
    this.#expected.push(pattern);
  }

  async verifyErrorsAndRequests() {
    const getMissingPatterns = () => this.#expected.filter((pattern) => !this.#errors.some((error) => pattern.test(error)));
    await expect.poll(getMissingPatterns, "expected errors that did not occur").toEqual([]);
    const unexpected = this.#errors.filter((error) => !this.#expected.some((pattern) => pattern.test(error)));
    expect(unexpected, "errors in the browser").toEqual([]);
    expect(this.#foreignRequests, "requests to another origin").toEqual([]);
  }
}

export const test = base.extend({
  guard: [
    async ({ browser, context, baseURL }, use) => {
      const guard = new Guard();
      guard.allowOrigin(baseURL);
      guard.watchContext(context);
      await use(guard);
      await guard.verifyErrorsAndRequests();
      // Contexts that the test created would otherwise stay open and slow later tests.
      for (const otherContext of browser.contexts()) if (otherContext !== context) await otherContext.close();
    },
    { auto: true },
  ],

  /** `startHost` for one test: its origin is allowed, and it stops when the test ends. */
  host: async ({ guard }, use) => {
    const hosts = [];
    await use(async (directories, options) => {
      const host = await startHost(directories, options);
      guard.allowOrigin(host.origin);
      hosts.push(host);
      return host;
    });
    for (const host of hosts) host.stop();
  },
});

export { expect };
