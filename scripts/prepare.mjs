/** npm runs this before it packs the checkout, which is also how it installs from Git. */

import { rmSync } from "node:fs";
import { resolve, sep } from "node:path";
import { buildProduct } from "./build/steps.mjs";
import { builds, root } from "./setup/paths.mjs";
import { main } from "./setup/process.mjs";

const { npm_command: command = "", INIT_CWD: startedIn = root } = process.env;
const isPacking = ["pack", "publish"].includes(command);
// npm also runs it after installing the checkout's own dependencies, which should stay quick.
const isOwnInstall = !isPacking && `${resolve(startedIn)}${sep}`.startsWith(root + sep);
const isTemporaryClone = root.includes(`${sep}_cacache${sep}`);

await main(async () => {
  // Before version 11, npm packs with this script even where it was told to run none.
  if (isOwnInstall || process.env.npm_config_ignore_scripts === "true") return;
  try {
    await buildProduct();
  } finally {
    if (isTemporaryClone) rmSync(builds, { recursive: true, force: true });
  }
});
