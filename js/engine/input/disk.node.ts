/** Lists the files that a path stands for. */

import { constants, createReadStream, type Stats } from "node:fs";
import { access, readdir, stat } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { Readable } from "node:stream";
import { messageOf, readFailure, TracelaneError } from "../errors.js";
import type { Note } from "../types.js";
import { type Input, streamInput } from "./feed.js";

function diskFile(location: string, path: string, stats: Stats, found: boolean): Input {
  const { mtimeMs: modifiedMs, size: sizeBytes } = stats;
  return { file: { path, found, modifiedMs, sizeBytes, direct: resolve(location) } };
}

function noteUnreadable(notes: Note[], file: string, cause: unknown): void {
  const message = `${file} was left out (${messageOf(cause)}). Make it readable if it is needed.`;
  const earlier = notes.find((note) => note.code === "path-unreadable");
  if (earlier) earlier.count++;
  else notes.push({ code: "path-unreadable", kind: "info", count: 1, message, file, offset: null });
}

/** Visits each file once, however links lead to it, and by its real path where it has one here. */
async function walk(root: string, notes: Note[]): Promise<Input[]> {
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const links: [location: string, path: string][] = [];

  async function visit(location: string, path: string): Promise<void> {
    try {
      const { dev, ino } = await stat(location, { bigint: true });
      const stats = await stat(location);
      // Hard links are files of their own: a copy of a host's profile may be one.
      const identity = stats.isDirectory() || stats.nlink === 1 ? `${dev}:${ino}` : location;
      if (ino !== 0n && seen.has(identity)) return;
      seen.add(identity);
      if (stats.isFile()) {
        await access(location, constants.R_OK);
        inputs.push(diskFile(location, path, stats, true));
      } else if (stats.isDirectory()) {
        const entries = await readdir(location, { withFileTypes: true });
        for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
          const child: [string, string] = [join(location, entry.name), `${path}/${entry.name}`];
          if (entry.isSymbolicLink()) links.push(child);
          else await visit(...child);
        }
      }
    } catch (cause) {
      if (location === root) throw readFailure(root, cause);
      noteUnreadable(notes, location, cause);
    }
  }

  await visit(root, basename(resolve(root)));
  for (const link of links) await visit(...link);
  return inputs;
}

export async function diskInputs(location: string, notes: Note[]): Promise<Input[]> {
  const stats = await stat(location).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ENOENT" && cause.code !== "ENOTDIR") throw readFailure(location, cause);
    const message = `There is no file or folder at ${location}.`;
    throw new TracelaneError("not-found", message, { file: location, cause });
  });
  if (stats.isDirectory()) return walk(location, notes);
  const path = location.split(sep).join("/");
  if (stats.isFile()) return [diskFile(location, path, stats, false)];
  // A pipe or a device, as from the shell's <(command).
  const stream = Readable.toWeb(createReadStream(location)) as ReadableStream<Uint8Array>;
  return [streamInput(path, stream)];
}
