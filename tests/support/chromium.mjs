import { chromium } from "playwright-core";
import { ensureChromium } from "../../scripts/setup/tools.mjs";

/** @param {import("playwright-core").LaunchOptions} options */
function settingsOf({ args = [], ...options }) {
  return {
    executablePath: ensureChromium(),
    args: ["--disable-gpu", "--disable-quic", ...args],
    timeout: 180_000,
    ...options,
  };
}

/**
 * Starts the Chromium that CHROMIUM names, else the one on PATH, which is installed if need be.
 * @param {import("playwright-core").LaunchOptions} options
 */
export const launchChromium = (options = {}) => chromium.launch(settingsOf(options));

/**
 * The same with a profile on disk. The usual one keeps a page's storage in memory.
 * @type {(folder: string, viewport: {width: number, height: number}) => Promise<import("playwright-core").BrowserContext>}
 */
export const launchChromiumIn = (folder, viewport) =>
  chromium.launchPersistentContext(folder, { ...settingsOf({}), viewport });
