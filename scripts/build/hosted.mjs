/** The viewer as single files: the template of reports, and the modules of the Python package. */

import * as fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist, root } from "../setup/paths.mjs";
import { bundle, workerSettings } from "./bundles.mjs";
import { licenseText } from "./licenses.mjs";
import { sqlBinary, wasmBinary } from "./wasm.mjs";

/** None of these files lies beside another. */
const NO_PLACE = { "import.meta.url": JSON.stringify("file:///") };

/** @type {(entry: string, format: "esm" | "iife", define?: Record<string, string>) => Promise<string>} */
async function oneFile(entry, format, define) {
  const options = { format, splitting: false, minify: true, write: false, outdir: dist };
  const { outputFiles } = await bundle(
    "browser",
    { entry },
    { ...options, define: { ...NO_PLACE, ...define } },
  );
  return String(outputFiles?.[0]?.text);
}

export async function buildReportTemplate() {
  const assets = {
    code: await oneFile("js/hosted/report.ts", "iife"),
    worker: await oneFile("js/engine/worker/main.browser.ts", "iife", workerSettings()),
    wasm: fs.readFileSync(wasmBinary),
    "sql-wasm": fs.readFileSync(sqlBinary),
  };
  const elements = Object.entries(assets).map(
    ([id, content]) =>
      `<script type="text/plain" id="${id}">${gzipSync(content).toString("base64")}</script>`,
  );
  const licenses = (await licenseText()).replaceAll("</", "< /");
  elements.push(`<script type="text/plain" id="licenses">\n${licenses}</script>`);
  const page = fs.readFileSync(join(root, "js/hosted/report.html"), "utf8");
  const template = page.replace("<!--assets-->", () => elements.join("\n"));
  for (const folder of ["browser", "site"]) {
    fs.mkdirSync(join(dist, folder), { recursive: true });
    fs.writeFileSync(join(dist, folder, "report.html"), template);
  }
}

/** @param {string} folder */
export async function buildPythonModules(folder) {
  for (const name of ["notebook", "tensorboard"])
    fs.writeFileSync(join(folder, `${name}.js`), await oneFile(`js/hosted/${name}.ts`, "esm"));
}
