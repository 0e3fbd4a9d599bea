import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { mkdir, readdir, rm, stat, statfs, utimes } from "node:fs/promises";
import { join } from "node:path";
import { type CacheFolder, type CachePlatform, ENTRY_NAME, type EntryWriter } from "./folder.js";
import { cacheFolder } from "./user-folder.node.js";

/** An entry has its name only once it is whole, so others never see a part of it. */
function createEntry(path: string): EntryWriter {
  const partial = `${path}.${randomUUID()}`;
  const descriptor = fs.openSync(partial, "wx", 0o600);
  return {
    append: (bytes) => fs.writeFileSync(descriptor, bytes),
    close(isWhole) {
      fs.closeSync(descriptor);
      if (isWhole) fs.renameSync(partial, path);
      else fs.rmSync(partial, { force: true });
    },
  };
}

async function openFolder(folder: string): Promise<CacheFolder> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = await stat(folder);
  if (process.getuid && (uid !== process.getuid() || (mode & 0o022) !== 0))
    throw new Error(`Other users can write to ${folder}, so it is not used.`);
  return {
    async list() {
      const names = (await readdir(folder)).filter((name) => ENTRY_NAME.test(name));
      return names.flatMap((name) => {
        const stats = fs.statSync(join(folder, name), { throwIfNoEntry: false });
        return stats ? { name, sizeBytes: stats.size, usedMs: stats.mtimeMs } : [];
      });
    },
    remove: (name) => rm(join(folder, name), { force: true }),
    freeBytes: () => statfs(folder).then(({ bavail, bsize }) => bavail * bsize),
    async open(name) {
      await utimes(join(folder, name), new Date(), new Date());
      const descriptor = fs.openSync(join(folder, name), "r");
      return {
        sizeBytes: fs.fstatSync(descriptor).size,
        read: (at, into) => fs.readSync(descriptor, into, 0, into.length, at),
        close: () => fs.closeSync(descriptor),
      };
    },
    create: (name) => Promise.resolve(createEntry(join(folder, name))),
  };
}

export const cachePlatform: CachePlatform = {
  defaults() {
    const { TRACELANE_CACHE: setting, TRACELANE_CACHE_MIB: mib } = process.env;
    if (setting === "off") return false;
    const folder = setting || join(cacheFolder(), "profiles");
    return { folder, maxBytes: Number(mib) > 0 ? Number(mib) * 2 ** 20 : undefined };
  },
  openFolder,
  async identityOf({ direct }) {
    if (typeof direct !== "string") return null;
    // No program can set the time of the last change.
    const { dev, ino, size, mtimeNs, ctimeNs, ctimeMs } = await stat(direct, { bigint: true });
    // A second change within one tick of the file system's clock would not show.
    const tickMs = ctimeNs % 1_000_000_000n === 0n ? 2000 : 20;
    return Date.now() - Number(ctimeMs) < tickMs
      ? null
      : [direct, dev, ino, size, mtimeNs, ctimeNs].join();
  },
};
