/** Tells when a load is worth a look at its first hosts. */

import type { NamedSource, Progress, SingleSource, Source } from "../../engine/api.js";
import type { LoadOptions } from "./public-types.js";

const LEAST_BYTES = 24e6;
/** The pace is judged this often, also while the source stalls. */
const CHECK_INTERVAL_MS = 1000;
const LEAST_REMAINING_MS = 3000;

/** A link without a view still gives a state, of empty values. */
function isChosen(value: unknown): boolean {
  return Boolean(value) && (typeof value !== "object" || Object.keys(value!).length > 0);
}

/** The source's files, if one of them can be opened beside the whole. */
export function previewableParts(
  source: Source,
  { state = {}, startMs, endMs, maxMemoryBytes, engineUrl }: LoadOptions,
): (SingleSource | NamedSource)[] | null {
  const parts = [source].flat();
  const data = parts.map((part) => (Object(part) as Partial<NamedSource>).data ?? part);
  const mayBeServed =
    engineUrl !== undefined &&
    data.every((each) => typeof each === "string" || each instanceof URL);
  const hasStream = data.some((each) => "getReader" in Object(each));
  // A view and a range are in the whole run's time, and a limit on memory is for one trace.
  const needsWhole =
    Object.values(state).some(isChosen) || (startMs ?? endMs ?? maxMemoryBytes) !== undefined;
  return parts.length < 2 || mayBeServed || hasStream || needsWhole ? null : parts;
}

/** Takes a load's progress. It calls `onLong` at most once, if much of a large load remains. */
export function watchPace(
  signal: AbortSignal,
  onLong: (totalBytes: number) => void,
): (progress: Progress) => void {
  let latest: Progress;
  let timer: ReturnType<typeof setInterval> | undefined;
  signal.addEventListener("abort", () => clearInterval(timer));
  return (progress) => {
    latest = progress;
    const { phase, totalBytes } = progress;
    if (timer !== undefined || phase !== "reading" || !totalBytes || totalBytes < LEAST_BYTES)
      return;
    const startedAtMs = performance.now();
    timer = setInterval(() => {
      const { loadedBytes } = latest;
      const remainingMs =
        ((performance.now() - startedAtMs) * (totalBytes - loadedBytes)) / loadedBytes;
      if (latest.phase !== "reading" || remainingMs < LEAST_REMAINING_MS) return;
      clearInterval(timer);
      onLong(totalBytes);
    }, CHECK_INTERVAL_MS);
  };
}
