/** Finds Emscripten: on PATH, else from conda-forge, else from Debian. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { condaClient, ensureCondaEnvironment } from "./conda.mjs";
import { ensurePrograms } from "./debian.mjs";
import { cache, root } from "./paths.mjs";
import { say, which } from "./process.mjs";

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
  ensurePrograms({ emcmake: "emscripten" });
  // Debian's Emscripten keeps its JavaScript dependencies where only Debian's Node looks.
  const nodePath = [process.env.NODE_PATH, "/usr/share/nodejs"].filter(Boolean).join(delimiter);
  return { name: "emscripten", env: { NODE_PATH: nodePath } };
}
