import { closeSync, fstatSync, openSync, readSync, writeFileSync } from "node:fs";
import { openTemporary } from "../paging/temporary-file.node.js";
import type { SeekableFile } from "./random-access.js";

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
