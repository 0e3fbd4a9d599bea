import puppeteer from "puppeteer-core";
import { ensureFirefox } from "../../scripts/setup/tools.mjs";

/** Starts the Firefox that FIREFOX names, else one that is installed if need be. */
export function launchFirefox() {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: ensureFirefox(),
    defaultViewport: { width: 1366, height: 768 },
    timeout: 180_000,
  });
}
