/** Each test installs what it needs. Tests that run side by side must find it there already. */

import { condaClient, ensurePython } from "./conda.mjs";
import { ensureChromium, ensureFirefox, ensureLibraries, ensureTools } from "./tools.mjs";

export function ensureSharedTestTools() {
  ensureTools("openssl", "sqlite3", "zstd");
  ensureChromium();
  ensureFirefox();
  ensureLibraries("proxy");
  // Without a client, only the tests that need a framework fail, and they say why.
  if (!condaClient()) return;
  ensurePython("jax");
  ensurePython("tensorflow");
  ensurePython("python-users");
}
