import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { open, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../engine/errors.js";
import { TracelaneError } from "../engine/index.js";

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

async function replaceFile(path: string, pieces: AsyncIterable<Uint8Array>, mode?: number) {
  const draft = join(dirname(path), `.tracelane-${randomBytes(6).toString("hex")}.part`);
  const discard = () => rmSync(draft, { force: true });
  function discardAndEnd(signal: NodeJS.Signals): void {
    discard();
    process.kill(process.pid, signal);
  }
  for (const signal of endingSignals) process.once(signal, discardAndEnd);
  try {
    const file = await open(draft, "wx", mode);
    try {
      await writeFile(file, pieces);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, path);
  } finally {
    for (const signal of endingSignals) process.off(signal, discardAndEnd);
    discard();
  }
}

/** The file appears whole or not at all, and what was there stays until then. */
export async function writeAtomically(path: string, pieces: AsyncIterable<Uint8Array>) {
  try {
    const existing = await stat(path).catch(() => null);
    if (!existing) await replaceFile(path, pieces);
    else if (existing.isFile()) await replaceFile(await realpath(path), pieces, existing.mode);
    // A pipe or a device must be written to, not replaced.
    else await writeFile(path, pieces);
  } catch (cause) {
    if (cause instanceof TracelaneError) throw cause;
    const reason = messageOf(cause).replace(/, \w+ '.*\.part'.*/, "");
    const message = `Could not write ${path}: ${reason}.`;
    throw new TracelaneError("write-failed", message, { file: path, cause });
  }
}
