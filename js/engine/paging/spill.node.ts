/** The file that takes the pages past an engine's budget. It ends with the engine's thread. */

import { readSync, writeSync } from "node:fs";
import type { SpillFile } from "../../../wasm/module.js";
import { openTemporary } from "./temporary-file.node.js";

export const removeSpillFiles = (): Promise<boolean> => Promise.resolve(true);
export const removeSpillFilesSoon = removeSpillFiles;

export function createSpillFile(): SpillFile {
  let descriptor: number | undefined;
  return {
    write(at, bytes) {
      try {
        return (
          writeSync((descriptor ??= openTemporary()), bytes, 0, bytes.length, at) === bytes.length
        );
      } catch {
        return false;
      }
    },
    read(at, into) {
      if (readSync(descriptor!, into, 0, into.length, at) !== into.length)
        throw new Error("its page file was cut short");
    },
  };
}
