/** Finds Emscripten: on PATH, else from conda-forge, else from Debian. */

import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { condaClient, ensureCondaEnvironment } from "./conda.mjs";
import { installDebianPackages } from "./debian.mjs";
import { cache, root } from "./paths.mjs";
import { say, ScriptError, which } from "./process.mjs";

const condaVersion = "4.0.9";
const condaName = `emscripten-${condaVersion}`;

function fromConda() {
  const prefix = ensureCondaEnvironment(condaName, [`emscripten=${condaVersion}`]);
  return {
    name: condaName,
    env: {
      PATH: join(prefix, "bin") + delimiter + process.env.PATH,
      // The conda package comes with a Binaryen that is too old for it.
      EM_BINARYEN_ROOT: join(root, "node_modules/binaryen"),
    },
  };
}

/**
 * The environment in which `emcmake` works, and a name for the build tree.
 * @returns {{name: string, env: NodeJS.ProcessEnv}}
 */
export function ensureEmscripten() {
  if (!which("emcmake") && (condaClient() || existsSync(join(cache, condaName)))) {
    try {
      return fromConda();
    } catch (error) {
      say(`${/** @type {Error} */ (error).message}; trying Debian's Emscripten instead`);
    }
  }
  if (!which("emcmake")) installDebianPackages(["emscripten"]);
  // Debian's Emscripten keeps its JavaScript dependencies where only Debian's Node looks.
  const nodePath = [process.env.NODE_PATH, "/usr/share/nodejs"].filter(Boolean).join(delimiter);
  return { name: "emscripten", env: { NODE_PATH: nodePath } };
}

/** The licences of what Emscripten links in, by title. */
export function emscriptenLicenseFiles() {
  const emcc = String(which("emcc", ensureEmscripten().env.PATH));
  const home = dirname(realpathSync(emcc));
  const own = {
    Emscripten: join(home, "LICENSE"),
    musl: join(home, "system/lib/libc/musl/COPYRIGHT"),
    "LLVM's libc++, libc++abi, libunwind and compiler-rt": join(
      home,
      "system/lib/libcxx/LICENSE.TXT",
    ),
  };
  if (Object.values(own).every((file) => existsSync(file))) return own;
  // Debian gathers them in one file.
  const debian = "/usr/share/doc/emscripten/copyright";
  if (existsSync(debian)) return { "Emscripten and its system libraries": debian };
  throw new ScriptError(`Could not find the licences of the Emscripten at ${home}`);
}
