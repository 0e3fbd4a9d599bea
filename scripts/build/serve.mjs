import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dist } from "../setup/paths.mjs";

/** Becomes the built `tracelane serve`, with this script's arguments. */
export async function serveViewer() {
  // npm moves to the checkout, but paths are meant from where the user stands.
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv.splice(2, 0, "serve");
  await import(pathToFileURL(join(dist, "node/cli.js")).href);
}
