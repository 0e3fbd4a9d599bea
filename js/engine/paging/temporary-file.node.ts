import { mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** It has no name once it is open, so nothing is left behind however the process ends. */
export function openTemporary(): number {
  const folder = mkdtempSync(join(tmpdir(), "tracelane-"));
  try {
    return openSync(join(folder, "copy"), "w+", 0o600);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
