/** Feeds the engine the files it asks for, until it has a trace. */

import type { Progress } from "../api.js";
import type { InputFile, Response } from "../protocol.js";
import type { Engine } from "./engine.js";
import { isWorthShortcut, ShortcutFailed } from "./inflate/shortcut.js";
import type { Pass } from "./pass.js";
import { RandomAccess } from "./random-access.js";
import { openSeekable } from "./seekable.browser.js";

const PROGRESS_INTERVAL_MS = 40;

function totalBytesOf(files: (InputFile | undefined)[]): number | null {
  let total = 0;
  for (const file of files) {
    if (typeof file?.sizeBytes !== "number") return null;
    total += file.sizeBytes;
  }
  return total;
}

export interface PassReader {
  feed(pass: Pass): Promise<void> | void;
  /** SQLite's module, which only a database needs. */
  sqlWasm(): Promise<WebAssembly.Module>;
}

async function readFile(pass: Pass, reader: PassReader, needsRandomAccess: boolean): Promise<void> {
  const access = needsRandomAccess
    ? new RandomAccess(pass, openSeekable, await reader.sqlWasm())
    : undefined;
  pass.engine.setRandomAccess(access);
  try {
    await reader.feed(pass);
    pass.engine.value("endFile");
    access?.throwAnyFailure();
  } finally {
    access?.close();
  }
}

export async function load(
  engine: Engine,
  { files, parameters }: { files: InputFile[]; parameters: string },
  reader: PassReader,
  onProgress: (progress: Progress) => void,
  // A stream could not be read a second time.
  mayInflateElsewhere = !files.some((file) => file.isStream),
): Promise<Response> {
  let phase: Progress["phase"] = "scanning";
  let filesOfPhase: (InputFile | undefined)[] = files;
  let loadedBytes = 0;
  let reportedAtMs = -Infinity;
  let lateReport: ReturnType<typeof setTimeout> | undefined;
  function cancelLateReport(): void {
    clearTimeout(lateReport);
    lateReport = undefined;
  }
  function report(): void {
    cancelLateReport();
    reportedAtMs = performance.now();
    const totalBytes = totalBytesOf(filesOfPhase);
    // A scan may pass over a file twice.
    onProgress({ phase, loadedBytes: Math.min(loadedBytes, totalBytes ?? Infinity), totalBytes });
  }
  function onBytes(count: number): void {
    loadedBytes += count;
    if (performance.now() - reportedAtMs >= PROGRESS_INTERVAL_MS) report();
    // The source may stall after these bytes.
    else lateReport ??= setTimeout(report, PROGRESS_INTERVAL_MS);
  }

  engine.value("begin", parameters);
  for (let next; (next = engine.value("nextFile"));) {
    const { index, queued } = next;
    if (next.phase !== phase) {
      phase = next.phase;
      filesOfPhase = queued ? [index, ...queued].map((each) => files[each]) : files;
      loadedBytes = 0;
      report();
    }
    const file = files[index]!;
    const inflatesElsewhere = mayInflateElsewhere && next.takesInflated && isWorthShortcut(file);
    const isLastPass = phase === "reading";
    try {
      await readFile(
        { engine, file, index, isLastPass, inflatesElsewhere, onBytes },
        reader,
        next.needsRandomAccess,
      );
    } catch (error) {
      cancelLateReport();
      if (!(error instanceof ShortcutFailed)) throw error;
      return load(engine, { files, parameters }, reader, onProgress, false);
    }
  }
  phase = "indexing";
  loadedBytes = totalBytesOf(filesOfPhase) ?? loadedBytes;
  report();
  return engine.respondAtOnce("finish");
}
