import { By, Key, error } from "selenium-webdriver";

const TIMEOUT_MS = 30_000;

/** Page object for one WebDriver session. Locates controls by accessible name. */
export class Page {
  static async start(startDriver) {
    const page = new Page();
    page.driver = await startDriver();
    await page.driver.manage().window().setRect({ width: 1366, height: 900 });
    return page;
  }

  /** Polls again after a stale element: WebKit's `findElements` rejects if a match is removed while it runs. */
  waitUntil(description, condition) {
    const poll = async () => {
      try {
        return await condition();
      } catch (cause) {
        if (cause instanceof error.StaleElementReferenceError) return false;
        throw cause;
      }
    };
    return this.driver.wait(poll, TIMEOUT_MS, `waiting for ${description}`);
  }

  /** Returns the numeric value of element `id`, or NaN if it is unset. */
  async getMetric(id) {
    return Number((await this.driver.executeScript((id) => document.getElementById(id)?.value, id)) || NaN);
  }

  waitForMetric(id, value, tolerance = 1e-9) {
    return this.waitUntil(`${id} to be ${value}`, async () => Math.abs((await this.getMetric(id)) - value) <= tolerance);
  }

  waitForText(text) {
    return this.waitUntil(`the text "${text}"`, () => this.driver.executeScript((text) => document.body.textContent.includes(text), text));
  }

  /** Matches `name` as a substring, because engines add a file input's button text to its accessible name. */
  findControl(selector, name) {
    return this.waitUntil(`${selector} named "${name}"`, async () => {
      for (const element of await this.driver.findElements(By.css(selector))) {
        if ((await element.getAccessibleName().catch(() => "")).includes(name)) return element;
      }
    });
  }

  async clickButtons(...names) {
    for (const name of names) await (await this.findControl("button", name)).click();
  }

  async enterText(name, text) {
    const field = await this.findControl("input[type=text], textarea", name);
    await field.sendKeys(Key.chord(Key.CONTROL, "a"));
    await field.sendKeys(text);
  }

  async selectOption(name, option) {
    await (await this.findControl("select", name)).findElement(By.xpath(`.//option[starts-with(., "${option}")]`)).click();
  }

  async openFile(path) {
    await (await this.findControl("input[type=file]", "Open file")).sendKeys(path);
  }

  /** WebDriver's own reload is a forced one in Firefox, which bypasses the service worker. */
  async reload() {
    await this.driver.executeScript(() => {
      window.isBeforeReload = true;
      setTimeout(() => location.reload());
    });
    // `executeScript` rejects if the page reloads while it runs.
    await this.waitUntil("the reload", () => this.driver.executeScript(() => !window.isBeforeReload).catch(() => false));
  }

  /** Clicks `buttons` and returns the downloaded bytes. Intercepts the blob, because WebDriver cannot operate a save dialog. */
  async captureDownload(...buttons) {
    await this.driver.executeScript(() => {
      window.capturedBlob = undefined;
      URL.createObjectURL = (file) => ((window.capturedBlob = file), "");
      HTMLAnchorElement.prototype.click = () => {};
    });
    await this.clickButtons(...buttons);
    await this.waitUntil("a file", () => this.driver.executeScript(() => Boolean(window.capturedBlob)));
    return Buffer.from(await this.driver.executeScript(async () => [...new Uint8Array(await window.capturedBlob.arrayBuffer())]));
  }
}
