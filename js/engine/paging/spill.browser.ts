/** The file that takes the pages past an engine's budget, in the origin's private file system. */

import type { SpillFile } from "../../../wasm/module.js";
import { lockFile, privateFolder, type SyncHandle } from "./private-files.js";

const FOLDER = "tracelane-pages";
/** A worker that was told to end holds its file a little longer. */
const RELEASE_WAITS_MS = [50, 500, 5000];

/** Removes the files of engines that have ended. The others are locked. False if any is left. */
export async function removeSpillFiles(): Promise<boolean> {
  try {
    const folder = await privateFolder(FOLDER);
    const removals = [];
    for await (const { name } of folder.values()) removals.push(folder.removeEntry(name));
    return (await Promise.allSettled(removals)).every(({ status }) => status === "fulfilled");
  } catch {
    return true;
  }
}

/** Once a worker that paged has been told to end. */
export async function removeSpillFilesSoon(): Promise<void> {
  for (const waitMs of RELEASE_WAITS_MS) {
    await new Promise((resolve) => setTimeout(resolve, waitMs));
    if (await removeSpillFiles()) return;
  }
}

/** It cannot be opened in the middle of a call, so writes are refused until it is. */
export function createSpillFile(onFirstUse: () => void): SpillFile {
  let file: SyncHandle | undefined;
  let isWanted = false;
  async function open(): Promise<void> {
    onFirstUse();
    await removeSpillFiles();
    file = await lockFile(await privateFolder(FOLDER), crypto.randomUUID(), { create: true });
  }
  return {
    write(at, bytes) {
      if (!isWanted) open().catch(() => (isWanted = false));
      isWanted = true;
      try {
        return file?.write(bytes, { at }) === bytes.length;
      } catch {
        return false;
      }
    },
    read(at, into) {
      if (file!.read(into, { at }) !== into.length) throw new Error("its page file was cut short");
    },
  };
}
