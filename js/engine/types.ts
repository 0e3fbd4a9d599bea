/** What a loaded trace holds and the queries it answers. Times count from the trace's origin. */

export type TraceFormat =
  "xspace" | "trace" | "json" | "snapshot" | "hlo" | "nsight" | "rocprof" | "perfetto";

/** Something the user should know. A `repair` changed, dropped or guessed at the file's data. */
export interface Note {
  code: string;
  kind: "repair" | "info";
  count: number;
  /** What happened, where it first did, and what to do. */
  message: string;
  /** The file and the byte offset (after decompression) of the first occurrence, where known. */
  file: string | null;
  offset: number | null;
}

export type ClockMethod = "none" | "wall-clock" | "collectives" | "step" | "manual";

/** One of several files that a process wrote. Nothing is known of the time between them. */
export interface Recording extends TimeRange {
  file: string;
  /** Such as `prefill`, where the file's name says. Otherwise empty. */
  stage: string;
}

/** One process of a job, usually a rank. It may take several files, or share one with others. */
export interface Host {
  id: number;
  name: string;
  file: string;
  format: TraceFormat;
  events: number;
  /** Where the host's first event lies on the shared timeline. */
  offsetMs: number;
  clockMethod: ClockMethod;
  clockUncertaintyMs: number | null;
  /** Unix time of the host's first event in nanoseconds, as decimal text, if the file says. */
  wallClockStartNs: string | null;
  /** That event's time as the file writes it, such as a JSON `ts`, in seconds. */
  fileStartSeconds: number;
  /** Its place in a distributed job and the job's size, where the files say. */
  rank: number | null;
  worldSize: number | null;
  /** In time order, where the host was recorded more than once. Otherwise empty. */
  recordings: Recording[];
}

/** A device, or a process of a host: the group that tracks are listed under. */
export interface Process {
  id: number;
  host: number;
  name: string;
  kind: "host" | "gpu" | "tpu" | "other";
  sortIndex: number;
}

/**
 * `slices`: a thread or stream. `async`: spans that do not nest. `counter`: one row per series.
 * `flow`: the ends of arrows, which a timeline does not draw as a track. `untimed`: events with no
 * usable time, placed at the start of their host.
 */
export type TrackKind = "slices" | "async" | "counter" | "flow" | "untimed";

export interface Track {
  id: number;
  host: number;
  process: number;
  name: string;
  kind: TrackKind;
  sortIndex: number;
  rows: number;
  events: number;
  /** Made by Tracelane rather than read from the file. */
  derived: boolean;
  /** A counter's rows, with their extremes over the whole trace. Empty for other kinds. */
  series: { name: string; min: number; max: number }[];
}

/** One folder of profiles inside a logdir or an archive. */
export interface Run {
  name: string;
  hosts: string[];
}

export interface TraceInfo {
  /** `mixed` where the hosts' files differ. */
  format: TraceFormat | "mixed";
  /** What the files hold, not what is derived. */
  events: number;
  /** How many compiled XLA programs they hold. */
  programs: number;
  durationMs: number;
  hosts: Host[];
  processes: Process[];
  tracks: Track[];
  notes: Note[];
  /** Every run of the source, newest first, and the one that is open. */
  runs: Run[];
  run: string;
}

export interface TimeRange {
  startMs: number;
  endMs: number;
}

/** Some events of a trace. What is left out of the scope does not restrict it. */
export interface Scope extends Partial<TimeRange> {
  tracks?: readonly number[];
  hosts?: readonly number[];
}

export interface ViewRequest extends TimeRange {
  pixels: number;
  /** All of the file's own tracks by default. `[track, firstRow, rowCount]` takes some rows of one. */
  tracks?: readonly (number | readonly [number, number, number])[];
}

/** Entry `i` is row `row[i]` of `track[i]`, and owns the items from `first[i]` up to `first[i + 1]`. */
export interface ViewRows {
  track: Uint32Array;
  row: Uint32Array;
  first: Uint32Array;
  /** The row's bucket edges lie at `edgeMs + k * bucketMs`. */
  edgeMs: Float64Array;
}

/**
 * Per bucket in which events start: the longest of them, how many there are, and the share of the
 * bucket that slices cover. A slice that reaches in from the left comes first, on its own.
 */
export interface ViewSlices {
  rows: ViewRows;
  id: Uint32Array;
  /** Indexes `View.names`. */
  name: Uint32Array;
  startMs: Float64Array;
  durationMs: Float64Array;
  count: Uint32Array;
  busy: Float32Array;
}

/** Per bucket with samples: their extremes and the last one. The sample before the window comes first. */
export interface ViewCounters {
  rows: ViewRows;
  id: Uint32Array;
  timeMs: Float64Array;
  min: Float64Array;
  max: Float64Array;
  last: Float64Array;
}

export interface View {
  /** A power of two of picoseconds, at least one pixel and under two. */
  bucketMs: number;
  slices: ViewSlices;
  counters: ViewCounters;
  /** Sparse, and shared by all views of a trace. */
  names: readonly string[];
}

export interface EventSummary {
  id: number;
  name: string;
  track: number;
  row: number;
  startMs: number;
  durationMs: number;
}

/** Integers beyond 2^53 and numbers that are not finite come as text. */
export type ArgValue = string | number | boolean | null | ArgValue[] | { [key: string]: ArgValue };

export interface EventDetails extends EventSummary {
  category: string;
  /** Exact picoseconds, as decimal text. */
  startPs: string;
  durationPs: string;
  selfMs: number;
  args: Record<string, ArgValue>;
  parent: EventSummary | null;
  /** The neighbours in its row. */
  previous: EventSummary | null;
  next: EventSummary | null;
}

/** Narrows a search or statistics to the events that meet all of these. */
export interface Narrowing {
  /** Any of them. */
  categories?: readonly string[];
  /** A step's name or number. Device work is in the step that launched it. */
  step?: string | number;
  minDurationMs?: number;
  maxDurationMs?: number;
  /** Only kernels, copies and XLA ops on a GPU or a TPU. */
  device?: boolean;
}

/** What it leaves out comes from `event`. Without that, it needs `startMs`. */
export interface Span {
  event?: number;
  name?: string;
  startMs?: number;
  durationMs?: number;
  args?: Record<string, string | number | boolean | null>;
}

export interface SearchOptions extends Scope, Narrowing {
  /** Hits come in time order: `limit` of them (100 by default), after skipping `offset`. */
  limit?: number;
  offset?: number;
  /** Also count the hits in this many equal parts of the whole trace. */
  densityBins?: number;
}

export interface SearchResult {
  total: number;
  hits: EventSummary[];
  density: number[];
}

/** Covers each slice and instant that meets the range, with its whole duration. */
export interface NameStatistics {
  name: string;
  count: number;
  totalMs: number;
  selfMs: number;
  minMs: number;
  p50Ms: number;
  p90Ms: number;
  p99Ms: number;
  maxMs: number;
}

/** Call paths merged by name, parents first. `parent` indexes the same list, and is -1 for a root. */
export interface FlameNode {
  name: string;
  parent: number;
  count: number;
  totalMs: number;
  selfMs: number;
}

export interface NameDistribution {
  count: number;
  /** Durations, in bins of equal ratio. */
  bins: { fromMs: number; toMs: number; count: number }[];
  slowest: EventSummary[];
}

export type ExportFormat = "json" | "xspace" | "parquet";

export interface ExportOptions extends Scope {
  format?: ExportFormat;
  /** Keep the longest event of each of about this many buckets per row. Every event by default. */
  resolution?: number;
  /** Include derived tracks. */
  derived?: boolean;
  gzip?: boolean;
  /** What Parquet's `run` column holds. The name of the open run by default. */
  runLabel?: string;
  /** Write this typed table, whole and as Parquet, in place of the events. */
  table?: string;
}
