import {
  closeSync,
  fstatSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { SeekableFile } from "./random-access.js";

/** It has no name once it is open, so nothing is left behind however the process ends. */
function openTemporary(): number {
  const folder = mkdtempSync(join(tmpdir(), "tracelane-"));
  try {
    return openSync(join(folder, "copy"), "w+", 0o600);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function openSeekable(direct?: Blob | string): SeekableFile {
  const descriptor = typeof direct === "string" ? openSync(direct, "r") : openTemporary();
  return {
    get sizeBytes() {
      return fstatSync(descriptor).size;
    },
    append: (bytes) => writeFileSync(descriptor, bytes),
    read(position, sizeBytes) {
      const room = Buffer.allocUnsafe(sizeBytes);
      return room.subarray(0, readSync(descriptor, room, { position }));
    },
    close: () => closeSync(descriptor),
  };
}
