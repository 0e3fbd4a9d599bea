/** Each test installs what it needs. Tests that run side by side must find it there already. */

import { condaClient, ensurePython } from "./conda.mjs";
import { ensureDebianPackages, ensurePrograms, PROXY_PACKAGES } from "./debian.mjs";

export function ensureSharedTestTools() {
  ensurePrograms({
    openssl: "openssl",
    sqlite3: "sqlite3",
    zstd: "zstd",
    ...(process.env.CHROMIUM ? {} : { chromium: "chromium" }),
    ...(process.env.FIREFOX ? {} : { "firefox-esr": "firefox-esr" }),
  });
  ensureDebianPackages(PROXY_PACKAGES);
  // Without a client, only the tests that need a framework fail, and they say why.
  if (!condaClient()) return;
  ensurePython("jax");
  ensurePython("tensorflow");
}
