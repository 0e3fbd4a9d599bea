/** npm start -- [PATH...]: builds what the viewer needs, then runs `tracelane serve`. */

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildProduct } from "./build/steps.mjs";
import { dist } from "./setup/paths.mjs";
import { main } from "./setup/process.mjs";

await main(async () => {
  await buildProduct(["wasm", "js", "site"]);
  // npm moves to the checkout, but paths are meant from where the user stands.
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv.splice(2, 0, "serve");
  await import(pathToFileURL(join(dist, "node/cli.js")).href);
});
