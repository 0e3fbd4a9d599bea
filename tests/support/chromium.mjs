import { chromium } from "playwright-core";
import { ensurePrograms } from "../../scripts/setup/debian.mjs";
import { which } from "../../scripts/setup/process.mjs";

/**
 * Starts the Chromium that CHROMIUM names, else the one on PATH, which is installed if need be.
 * @param {import("playwright-core").LaunchOptions} options
 */
export function launchChromium({ args = [], ...options } = {}) {
  if (!process.env.CHROMIUM) ensurePrograms({ chromium: "chromium" });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? which("chromium") ?? undefined,
    args: ["--disable-gpu", "--disable-quic", ...args],
    timeout: 180_000,
    ...options,
  });
}
