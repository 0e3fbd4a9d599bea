/** A run's first host, in a trace of its own, to look at while the whole run loads. */

import type { NamedSource, OpenOptions, Progress, SingleSource } from "../../engine/api.js";
import { FORMATS } from "../../engine/formats.js";
import { open } from "../../engine/index.js";
import { urlInput } from "../../engine/input/url.js";
import { carryView } from "./carry-view.js";
import { groupBy } from "./group-by.js";
import { Workspace } from "./workspace.js";

/** A larger part would not be ready much sooner than the whole, and would slow that down. */
const MOST_SHARE = 0.4;
/** A file below this share of the largest is likely settings, or a host that did nothing. */
const LEAST_SIZE_SHARE = 0.05;
const XSPACE_SUFFIX = "xplane.pb";
const SUFFIXES = FORMATS.flatMap(({ holds, suffixes }) => (holds === "timeline" ? suffixes : []));

type Part = SingleSource | NamedSource;

export interface Preview {
  workspace: Workspace;
  /** Takes the user's place over to the whole run. */
  handOver(whole: Workspace): Promise<void>;
}

function pathOf(part: Part): string {
  if (typeof part === "string" || part instanceof URL)
    return urlInput(new URL(part, document.baseURI)).file.path;
  if ("path" in part) return part.path;
  return part instanceof File ? part.webkitRelativePath || part.name : "";
}

function sizeOf(part: Part): number | undefined {
  const data = typeof part === "object" && "data" in part ? part.data : part;
  return data instanceof Blob ? data.size : undefined;
}

/** The files that are likely hosts, with "host2" before "host10". */
function likelyPaths(parts: readonly Part[]): string[] {
  const named = parts.filter((part) => {
    const path = pathOf(part).replace(/\.(gz|zst)$/, "");
    return SUFFIXES.some((suffix) => path.endsWith(suffix));
  });
  const largestBytes = named.reduce((most, part) => Math.max(most, sizeOf(part) ?? 0), 0);
  const paths = named
    .filter((part) => (sizeOf(part) ?? Infinity) >= LEAST_SIZE_SHARE * largestBytes)
    .map(pathOf)
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  // The JSON beside an XSpace is a copy of it, and is not read.
  const xspaces = paths.filter((path) => path.includes(XSPACE_SUFFIX));
  return xspaces.length > 0 ? xspaces : paths;
}

/** Only a guess at a name. The engine chooses the run, as for the whole, and refuses a name that it lacks. */
function firstHostOf(parts: readonly Part[], run = ""): string | undefined {
  const paths = likelyPaths(parts);
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const shared = [...groupBy(paths, folderOf)].filter(([, files]) => files.length > 1);
  const ending = `${run.slice(run.lastIndexOf("/") + 1)}/`;
  const [folder, files] = shared.findLast(([name]) => name.endsWith(ending)) ?? shared.at(-1) ?? [];
  // With a folder for each rank, the files' names may all be the same.
  return files ? files[0]?.slice(folder?.length) : paths[0];
}

/** Null where the run has no small first part. It rejects as `open()` does. */
export async function openPreview(
  parts: readonly Part[],
  title: string,
  options: OpenOptions,
  wholeBytes: number,
): Promise<Preview | null> {
  const host = options.hosts?.[0] ?? firstHostOf(parts, options.run);
  if (host === undefined) return null;
  const onProgress = ({ phase, totalBytes }: Progress): void => {
    if (phase === "reading" && (totalBytes ?? Infinity) > MOST_SHARE * wholeBytes)
      throw new Error("The first host is too much of the run.");
  };
  const trace = await open(parts, {
    ...options,
    hosts: [host],
    cache: false,
    threads: 1,
    onProgress,
  });
  const workspace = new Workspace(trace, title, { isPreview: true });
  if (workspace.firstPage === "timeline")
    return { workspace, handOver: (whole) => carryView(workspace, whole) };
  await trace.close();
  return null;
}
