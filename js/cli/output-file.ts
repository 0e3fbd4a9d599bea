/** Where a command writes its file: to a path or, for "-", to standard output. */

import { once } from "node:events";
import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Trace, TracelaneError } from "../engine/index.js";
import { writeAtomically } from "./atomic-file.js";
import { ProgressBar } from "./progress-bar.js";
import { formatBytes, safeText } from "./text.js";

function identityOf(path: string): string | null {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : null;
  } catch {
    return null;
  }
}

/** Compares files rather than names, since links give one file many names. */
export function refuseToOverwriteInput(output: string, paths: string[], trace: Trace): void {
  const target = output === "-" ? null : identityOf(output);
  // A file found in a folder is named from that folder's parent, and may lie inside an archive.
  const found = trace.info.hosts.flatMap(({ file }) => {
    const parts = file.split("/");
    const prefixes = parts.map((_, i) => parts.slice(0, i + 1).join("/"));
    return paths.flatMap((path) => prefixes.map((prefix) => join(dirname(resolve(path)), prefix)));
  });
  const named = paths.map((path) => (path === "-" ? "/dev/stdin" : path));
  if (target !== null && [...named, ...found].some((path) => identityOf(path) === target)) {
    const message = `${output} is one of the inputs. Choose another name.`;
    throw new TracelaneError("invalid-argument", message);
  }
}

async function writeToStdout(pieces: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const piece of pieces) {
    if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  }
}

async function writeToFile(path: string, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  const bar = new ProgressBar();
  let sizeBytes = 0;
  async function* counted() {
    for await (const piece of pieces) {
      bar.show(`writing ${formatBytes((sizeBytes += piece.length))}`, null);
      yield piece;
    }
  }
  await writeAtomically(path, counted()).finally(() => bar.clear());
  console.error(`Wrote ${formatBytes(sizeBytes)} to ${safeText(path)}`);
}

export function writeOutput(output: string, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  return output === "-" ? writeToStdout(pieces) : writeToFile(output, pieces);
}
