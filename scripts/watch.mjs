/** npm run watch -- [PATH...]: `npm start`, and a quick rebuild of the page after each change. */

import { watch } from "node:fs";
import { join } from "node:path";
import { buildProduct } from "./build/steps.mjs";
import { serveViewer } from "./build/serve.mjs";
import { root } from "./setup/paths.mjs";
import { main, say } from "./setup/process.mjs";

/** Editors save a file in several steps. */
const SETTLE_MS = 100;
const stepsByFolder = {
  core: ["wasm", "js", "site"],
  wasm: ["wasm", "js", "site"],
  js: ["js", "site"],
  demo: ["site"],
};

/** @type {Set<string>} */
const stale = new Set();
let rebuilding = Promise.resolve();
/** @type {NodeJS.Timeout | undefined} */
let timer;

async function rebuild() {
  const names = [...stale];
  stale.clear();
  await buildProduct(names, { quick: true });
  say("Rebuilt: reload the page");
}

await main(async () => {
  await buildProduct(["wasm", "js", "site"], { quick: true });
  const watchers = Object.entries(stepsByFolder).map(([folder, names]) =>
    watch(join(root, folder), { recursive: true }, () => {
      for (const name of names) stale.add(name);
      clearTimeout(timer);
      timer = setTimeout(() => (rebuilding = rebuilding.then(() => main(rebuild))), SETTLE_MS);
    }),
  );
  await serveViewer();
  for (const watcher of watchers) watcher.close();
});
