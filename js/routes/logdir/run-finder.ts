/** Asks the engine for the runs among a logdir's files, again only once some file has changed. */

import type { FileHead, ListedRun } from "../../engine/calls.js";
import { HEAD_BYTES, type RunLister, withRunLister } from "../../engine/run-lister.js";
import { versionOf } from "../trace-cache.js";
import type { LogdirFile } from "../types.js";
import { readStart } from "./disk.browser.js";
import { mayBeProfile, roleOf } from "./file-names.js";
import type { Run, RunFile } from "./runs.js";

const PARALLEL_READS = 6;

interface Listing {
  heads: FileHead[];
  runs: ListedRun[];
}

const nameOf = ({ path }: LogdirFile) => path.slice(path.lastIndexOf("/") + 1);
const folderOf = ({ path }: LogdirFile) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

async function readHead(lister: RunLister, { data }: LogdirFile): Promise<FileHead | null> {
  const reading =
    data instanceof Blob ? data.slice(0, HEAD_BYTES).arrayBuffer() : readStart(data, HEAD_BYTES);
  const bytes = await reading.catch(() => null);
  return bytes && lister.readHead(new Uint8Array(bytes));
}

/** The plugin names a host by its file, which serves wherever a file and a host are one. */
function profilesOf({ files }: ListedRun, profiles: LogdirFile[], heads: FileHead[]): RunFile[] {
  const timelines = files.filter(({ isCopy }) => !isCopy);
  const byHost = groupBy(timelines, ({ host }) => host);
  const byStem = groupBy(timelines, ({ stem }) => stem);
  return files.map(({ index, host, stem, isCopy }) => {
    const isOwnHost = isCopy || (byHost.get(host)!.length === 1 && byStem.get(stem)!.length === 1);
    const kind = heads[index]!.format ?? "unreadable";
    return { ...profiles[index]!, kind, host: isOwnHost ? stem : host, stem, isTimeline: !isCopy };
  });
}

export class RunFinder {
  /** By the version of a file. */
  #heads = new Map<string, FileHead>();
  #last: { version: string; listing: Promise<Listing> } | undefined;

  /** Newest first. */
  async find(files: readonly LogdirFile[]): Promise<Run[]> {
    const profiles = files.filter((file) => mayBeProfile(nameOf(file)));
    const others = files
      .flatMap((file): RunFile[] => {
        const role = roleOf(nameOf(file));
        return role ? [{ ...file, ...role }] : [];
      })
      .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
    if (profiles.length + others.length === 0) return [];

    const { heads, runs } = await this.#listing(profiles, others);
    const othersByFolder = groupBy(others, folderOf);
    return runs.map((run) => {
      const own = profilesOf(run, profiles, heads);
      const folders = new Set(own.length > 0 ? own.map(folderOf) : [run.folder]);
      const beside = [...folders].flatMap((folder) => othersByFolder.get(folder) ?? []);
      const [name, ...aliases] = [run.name, ...run.aliases].map((each) => each || ".");
      return { name: name!, aliases, folder: run.folder, files: [...own, ...beside] };
    });
  }

  #listing(profiles: LogdirFile[], others: LogdirFile[]): Promise<Listing> {
    const version = versionOf([...profiles, ...others]);
    if (this.#last?.version === version) return this.#last.listing;
    const listing = withRunLister(async (lister) => {
      const heads = await this.#readHeads(lister, profiles);
      const files = profiles.map(({ path, modifiedMs, data }, i) => {
        return {
          path,
          modifiedMs: modifiedMs ?? (data as Partial<File>).lastModified,
          head: heads[i]!,
        };
      });
      const otherPaths = others.map(({ path }) => path);
      return { heads, runs: await lister.listRuns({ files, otherPaths }) };
    });
    this.#last = { version, listing };
    listing.catch(() => (this.#last = undefined));
    return listing;
  }

  async #readHeads(lister: RunLister, files: LogdirFile[]): Promise<FileHead[]> {
    const heads: FileHead[] = [];
    const kept = new Map<string, FileHead>();
    const waiting = files.entries();
    const readWaiting = async () => {
      for (const [index, file] of waiting) {
        const version = versionOf([file]);
        const head = this.#heads.get(version) ?? (await readHead(lister, file));
        if (head) kept.set(version, head);
        // A file that cannot be read counts as empty, and is tried again at the next change.
        heads[index] = head ?? (await lister.readHead(new Uint8Array()));
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_READS }, readWaiting));
    this.#heads = kept;
    return heads;
  }
}
