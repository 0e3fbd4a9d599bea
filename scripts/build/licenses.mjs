/** Gathers the licences of all that is linked into the Wasm module or bundled into the scripts. */

import * as fs from "node:fs";
import { join } from "node:path";
import { emscriptenLicenseFiles } from "../setup/emscripten.mjs";
import { dist, root } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";
import { ensureSource } from "../setup/sources.mjs";
import { bundledPackageFolders } from "./bundles.mjs";

const FILE_NAME = "THIRD-PARTY-LICENSES.txt";

/**
 * @param {string} folder
 * @returns {[string, string]}
 */
function licenseOfPackage(folder) {
  const { name, version } = JSON.parse(fs.readFileSync(join(root, folder, "package.json"), "utf8"));
  const file = fs.readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new ScriptError(`${name} is bundled, but comes without a licence file`);
  return [`${name} ${version}`, join(root, folder, file)];
}

export async function licenseText() {
  const fileByTitle = {
    "Protocol Buffers": join(await ensureSource("protobuf"), "LICENSE"),
    zlib: join(await ensureSource("zlib"), "LICENSE"),
    Zstandard: join(await ensureSource("libzstd"), "LICENSE"),
    ...emscriptenLicenseFiles(),
    ...Object.fromEntries((await bundledPackageFolders()).map(licenseOfPackage)),
  };
  const sections = Object.entries(fileByTitle).map(
    ([title, file]) => `===== ${title} =====\n\n${fs.readFileSync(file, "utf8").trim()}\n`,
  );
  const sqlite = "===== SQLite =====\n\nIts authors have placed it in the public domain.\n";
  const heading = "Tracelane's built files contain the following software.\n";
  return [heading, ...sections, sqlite].join("\n");
}

export async function writeLicenses() {
  const text = await licenseText();
  // The site is also published on its own.
  for (const folder of [dist, join(dist, "site")]) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, FILE_NAME), text);
  }
}
