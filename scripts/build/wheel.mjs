/** The Python package, with the engine's libraries compiled in and the viewer beside it. */

import * as fs from "node:fs";
import { join } from "node:path";
import { ensureCondaEnvironment } from "../setup/conda.mjs";
import { builds, dist, root } from "../setup/paths.mjs";
import { run, say } from "../setup/process.mjs";
import { ensureLibraries, ensureTools } from "../setup/tools.mjs";
import { bundlingOptions, CCACHE_SETTINGS, ccacheOptions, sourceLink } from "./cmake.mjs";
import { buildPythonModules } from "./hosted.mjs";

export const wheelFolder = join(root, "python/dist");

/** @param {string} prefix Of the environment that has nanobind. */
async function gatherAssets(prefix) {
  const folder = join(builds, "wheel-assets");
  fs.mkdirSync(folder, { recursive: true });
  await buildPythonModules(folder);
  fs.copyFileSync(join(dist, "browser/report.html"), join(folder, "report.html"));
  fs.copyFileSync(join(root, "core/import/formats.json"), join(folder, "formats.json"));
  const nanobind = fs
    .readdirSync(join(prefix, "lib"), { recursive: true, encoding: "utf8" })
    .filter((path) => /nanobind-.*dist-info\/.*LICENSE$/.test(path));
  const licenses = [
    fs.readFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), "utf8"),
    "===== nanobind =====\n",
    fs.readFileSync(join(prefix, "lib", String(nanobind[0])), "utf8"),
  ];
  fs.writeFileSync(join(folder, "THIRD-PARTY-LICENSES.txt"), licenses.join("\n"));
  fs.copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
  return folder;
}

/** One for Python 3.12 also serves every later version. Gives its path. */
export async function buildWheel(python = "3.12") {
  say("Building the wheel");
  ensureTools("cmake", "ninja");
  ensureLibraries("compiler");
  const specs = [`python=${python}`, "pip", "nanobind", "scikit-build-core"];
  const prefix = ensureCondaEnvironment(`python-build-${python}`, specs);
  const options = [
    ...(await bundlingOptions()),
    ...ccacheOptions(),
    `-DTRACELANE_WHEEL_ASSETS=${await gatherAssets(prefix)}`,
    `-DTRACELANE_ROOT=${sourceLink}`,
  ];
  const settings = [
    `build-dir=${join(builds, `wheel-${python}`)}`,
    ...options.map((option) => `cmake.define.${option.slice(2)}`),
  ];
  fs.rmSync(wheelFolder, { recursive: true, force: true });
  const pip = ["-m", "pip", "wheel", "--no-build-isolation", "--no-deps", "--no-index"];
  const args = [...pip, "-w", wheelFolder, ...settings.map((each) => `-C${each}`), "./python"];
  run(join(prefix, "bin/python"), args, { env: CCACHE_SETTINGS, quiet: true });
  return join(wheelFolder, String(fs.readdirSync(wheelFolder)[0]));
}
