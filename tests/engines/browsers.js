import { Builder, Capabilities, WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import http from "selenium-webdriver/http/index.js";
import remote from "selenium-webdriver/remote/index.js";
import which from "which";

function startFirefox() {
  const binary = which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox");
  return new Builder()
    .forBrowser("firefox")
    .setFirefoxOptions(new firefox.Options().setBinary(binary).addArguments("--headless"))
    .setFirefoxService(new firefox.ServiceBuilder(which.sync("geckodriver")))
    .build();
}

/** WebKitGTK has no headless mode, so this needs a display. */
function startWebKit() {
  const service = new remote.DriverService.Builder(which.sync("WebKitWebDriver")).setHostname("127.0.0.1").build();
  const executor = new http.Executor(service.start().then((url) => new http.HttpClient(url)));
  return WebDriver.createSession(executor, new Capabilities(), () => service.kill());
}

/** Maps each engine's name to the function that starts its WebDriver session. */
export const ENGINES = { Firefox: startFirefox, WebKit: startWebKit };
