import puppeteer from "puppeteer-core";
import { ensurePrograms } from "../../scripts/setup/debian.mjs";
import { which } from "../../scripts/setup/process.mjs";

/** Starts the Firefox that FIREFOX names, else Debian's, which is installed if need be. */
export function launchFirefox() {
  if (!process.env.FIREFOX) ensurePrograms({ "firefox-esr": "firefox-esr" });
  return puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which("firefox-esr") ?? undefined,
    defaultViewport: { width: 1366, height: 768 },
    timeout: 180_000,
  });
}
