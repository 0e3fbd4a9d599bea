/** `api/catalog`: what the page can open. Its URLs are relative to the page. */

import { basename } from "node:path";
import { FORMATS } from "../../engine/index.js";
import { modulesOf, timelinesOf } from "../../routes/logdir/runs.js";
import type { DiskFile, LogdirScanner, Scan } from "../../routes/logdir/scan.js";
import { counted } from "../text.js";

const LISTED_EXAMPLES = 5;

function examples(paths: string[]): string {
  const more = paths.length - LISTED_EXAMPLES;
  return paths.slice(0, LISTED_EXAMPLES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const patterns = FORMATS.map(({ suffixes }) => `*${suffixes[0]}`);

function explainEmpty(logdir: string, scan: Scan): string {
  const { files, folders, others, outsideLinks, unreadable } = scan;
  const found = Object.entries({
    "Stored results with no trace beside them": files.map(({ path }) => path),
    "Files that are not profiles": others,
    "Links that lead outside the logdir, and are not followed": outsideLinks,
    "Could not be read": unreadable,
  }).filter(([, paths]) => paths.length > 0);
  return [
    `No profiles in ${logdir} (searched ${counted(folders, "folder")} for ${patterns.join(", ")}).`,
    ...found.map(([what, paths]) => `${what}: ${examples(paths)}.`),
    ...(found.length === 0 ? ["It holds no files."] : []),
    "To record one:",
    `  JAX: with jax.profiler.trace(${JSON.stringify(logdir)}): ...`,
    `  TensorFlow: with tf.profiler.experimental.Profile(${JSON.stringify(logdir)}): ...`,
    `  PyTorch: profile(on_trace_ready=tensorboard_trace_handler(${JSON.stringify(logdir)}))`,
    "Or capture from a running job, with Capture or tracelane capture. New runs appear by themselves.",
  ].join("\n");
}

function fileUrl(path: string): string {
  return `api/files/${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** Newest first. */
function listRuns(logdir: string, scan: Scan) {
  return scan.runs.flatMap((run) => {
    const timelines = timelinesOf(run);
    const modules = modulesOf(run).map((file) => ({
      ...file,
      host: timelines[0]?.host ?? "programs",
    }));
    if (timelines.length + modules.length === 0) return [];
    const files = [...timelines, ...modules].map(({ path, host, sizeBytes }) => ({
      path,
      host: host || basename(path),
      url: fileUrl(path),
      sizeBytes,
    }));
    const modifiedMs = [...timelines, ...modules].reduce(
      (latest, f) => Math.max(latest, f.modifiedMs ?? 0),
      0,
    );
    return { name: run.name === "." ? basename(logdir) : run.name, modifiedMs, files };
  });
}

export async function catalog(logdir: LogdirScanner | null, named: DiskFile[], captures: boolean) {
  const scan = await logdir?.scan();
  const runs = logdir && scan ? listRuns(logdir.path, scan) : [];
  return {
    logdir: logdir?.path ?? null,
    open: named.map(({ path }, index) => ({
      path,
      url: `api/open/${index}/${encodeURIComponent(path)}`,
    })),
    runs,
    emptyReason: logdir && scan && runs.length === 0 ? explainEmpty(logdir.path, scan) : null,
    captureUrl: captures ? "api/capture/" : null,
  };
}

/** For the terminal. */
export async function describeServed(logdir: LogdirScanner | null, named: DiskFile[]) {
  const { runs, emptyReason } = await catalog(logdir, named, false);
  const parts = [
    ...(named.length > 0 ? [examples(named.map(({ path }) => path))] : []),
    ...(runs.length > 0 ? [`${counted(runs.length, "run")} from ${logdir?.path}`] : []),
  ];
  const serving = `Serving ${parts.join(" and ") || "the viewer"}.`;
  return emptyReason ? `${emptyReason}\n${serving}` : serving;
}
