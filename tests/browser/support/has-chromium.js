// For the set-up script: succeeds if the tests have a Chromium to run in.
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";

process.exitCode = existsSync(findChromium() ?? chromium.executablePath()) ? 0 : 1;
