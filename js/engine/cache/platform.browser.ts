import { lockFile, privateFolder } from "../paging/private-files.js";
import { type CacheFolder, type CachePlatform, digestOf, ENTRY_NAME } from "./folder.js";

const SAMPLES = 16;
const SAMPLE_BYTES = 4096;

async function openFolder(folderName: string): Promise<CacheFolder> {
  const folder = await privateFolder(folderName);
  return {
    async list() {
      const entries = [];
      for await (const handle of folder.values()) {
        const file = ENTRY_NAME.test(handle.name) && (await handle.getFile().catch(() => null));
        if (file)
          entries.push({ name: handle.name, sizeBytes: file.size, usedMs: file.lastModified });
      }
      return entries;
    },
    remove: (name) => folder.removeEntry(name),
    freeBytes: () => navigator.storage.estimate().then(({ quota = 0, usage = 0 }) => quota - usage),
    async open(name) {
      const file = await lockFile(folder, name, { create: false });
      return {
        sizeBytes: file.getSize(),
        read: (at, into) => file.read(into, { at }),
        close: () => file.close(),
      };
    },
    async create(name) {
      const file = await lockFile(folder, name, { create: true });
      file.truncate(0);
      return {
        append(bytes) {
          if (file.write(bytes) !== bytes.length) throw new Error("The quota is used up.");
        },
        close(isWhole) {
          if (!isWhole) file.truncate(0);
          file.close();
        },
      };
    },
  };
}

export const cachePlatform: CachePlatform = {
  defaults: () => ({ folder: "tracelane-profiles" }),
  openFolder,
  // A page learns only a file's name, size and time, so parts of its content count as well.
  async identityOf({ direct }) {
    if (!(direct instanceof File)) return null;
    const stride = Math.max(0, direct.size - SAMPLE_BYTES) / (SAMPLES - 1);
    const samples = Array.from({ length: SAMPLES }, (_, i) => {
      const start = Math.round(i * stride);
      return direct.slice(start, start + SAMPLE_BYTES);
    });
    const digest = await digestOf(await new Blob(samples).arrayBuffer());
    return [direct.name, direct.size, direct.lastModified, digest].join();
  },
};
