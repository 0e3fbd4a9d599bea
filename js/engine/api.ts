/** The object that `open()` returns, and what `open()` takes. */

import type { WorkerEvents, WorkerHandle } from "./platform.js";
import type {
  Alignment,
  DataTable,
  EventLinks,
  Explanation,
  Step,
  StepBreakdown,
  ToolAvailability,
  ToolOptions,
} from "./analysis-types.js";
import type {
  AllocatorChoice,
  AllocatorName,
  Memory,
  MemoryBlock,
  MemoryChart,
  MemoryChartOptions,
  MemoryOptions,
} from "./memory-types.js";
import type {
  Instruction,
  InstructionChoice,
  ProgramChoice,
  ProgramGraph,
  ProgramGraphOptions,
  ProgramText,
  ProgramTextOptions,
} from "./program-types.js";
import type { EventOwner, HardwareChoice } from "./owner-types.js";
import type { SqlOptions, SqlResult } from "./sql-types.js";
import type { Table, TableCell, TableInfo, TableOptions } from "./table-types.js";
import type { CriticalPath, Prediction, StepChoice, WhatIfOptions } from "./path-types.js";

import type {
  EventDetails,
  EventSummary,
  ExportOptions,
  FlameNode,
  NameDistribution,
  NameStatistics,
  Narrowing,
  Scope,
  SearchOptions,
  SearchResult,
  Span,
  TimeRange,
  TraceInfo,
  Track,
  View,
  ViewRequest,
} from "./types.js";

/** A string is a URL, or in Node a path to a file or a folder. */
export type SingleSource =
  Blob | URL | string | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array>;

/** Gives a source a name. A `path` with folders in it marks a file found inside a folder. */
export interface NamedSource {
  path: string;
  data: SingleSource;
}

export type Source = SingleSource | NamedSource | readonly (SingleSource | NamedSource)[];

export interface Progress {
  phase: "scanning" | "reading" | "indexing";
  loadedBytes: number;
  totalBytes: number | null;
}

export interface OpenOptions extends Partial<TimeRange> {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** Which run of a logdir or archive to open. The newest by default. */
  run?: string;
  /** Load only the hosts of these names. `startMs` and `endMs` load only that range. */
  hosts?: readonly string[];
  /** Fail with `out-of-memory` rather than grow past this. The engine's own limit is 4 GiB. */
  maxMemoryBytes?: number;
  /** Decoded events past this go to a temporary file. Half the limit by default, and at most. */
  residentBytes?: number;
  /** How many threads decode a run's files. By default, one for each core if the run is large. */
  threads?: number;
  /** `false` neither reads nor writes the cache. */
  cache?: false | CacheOptions;
  /** The `api/engine/` of a `tracelane serve`. A large run of its files is then opened there. */
  engineUrl?: string | URL;
  assets?: Assets;
}

/** A profile that was slow to load is kept in decoded form, and then reopens from that. */
export interface CacheOptions {
  /** In Node, a path. In a browser, a name in the origin's private file system. */
  folder?: string;
  /** Of all entries together. The least recently used go first. 10 GiB by default. */
  maxBytes?: number;
  /** A quicker load is not kept. 1000 by default. */
  minLoadMs?: number;
}

/** Where the engine's files are, for hosts that move them. By default, beside the package. */
export interface Assets {
  /** `tracelane/tracelane.wasm`: its URL (or path in Node), its bytes, or the compiled module. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** `tracelane/tracelane-sql.wasm`, in the same forms. It is read for the first query, or to open a database. */
  sqlWasm?: string | URL | BufferSource | WebAssembly.Module;
  /** `tracelane/worker.js`: its URL, or in a browser a function that starts it. */
  worker?: string | URL | (() => Worker);
  /** `tracelane/report.html`: its URL (or path in Node), or a function that gives its text. */
  report?: string | URL | (() => Promise<string>);
  /** @internal The engine that has a source open elsewhere, as in a notebook's kernel. */
  engineOf?: (source: Source, events: WorkerEvents) => WorkerHandle;
}

/** Without a range, tracks or hosts it holds the whole profile. */
export interface ReportOptions extends Omit<Scope, "derived">, Cancellable {
  /** The run's name by default. */
  title?: string;
  /** The view to open in: the `state` of a `<trace-lane>`. */
  state?: object;
}

export interface Report {
  /** What it holds, in sentences. */
  contents: string[];
  file: Blob;
}

/** A long call lets others through as it runs. Its signal stops it, with the error `cancelled`. */
export interface Cancellable {
  signal?: AbortSignal;
}

export interface Usage {
  /** Of events and what the analyses keep of each: in memory, and written to the temporary file. */
  residentBytes: number;
  spilledBytes: number;
  /** How much of the analyses' passes over all events is done, from 0 to 1. */
  analysedShare: number;
}

export interface Trace {
  /** Replaced when `align()` moves a host. */
  readonly info: TraceInfo;

  view(request: ViewRequest): Promise<View>;
  event(id: number): Promise<EventDetails>;
  /** The event of a row that covers a time or lies nearest to it, within the tolerance. */
  eventAt(place: {
    track: number;
    row: number;
    timeMs: number;
    toleranceMs?: number;
  }): Promise<EventSummary | null>;
  search(text: string, options?: SearchOptions & Cancellable): Promise<SearchResult>;
  /** Sorted by total time. */
  statistics(scope?: Scope & Narrowing & Cancellable): Promise<NameStatistics[]>;
  flameGraph(scope?: Scope & Cancellable): Promise<FlameNode[]>;
  distribution(name: string, scope?: Scope & Cancellable): Promise<NameDistribution>;
  /** For each of `bins` equal parts of the trace, the mean share of it that tracks are busy. */
  activity(bins: number): Promise<number[]>;
  export(options?: ExportOptions & Cancellable): ReadableStream<Uint8Array>;
  /** One HTML file that opens offline, with the findings and the viewer. */
  report(options?: ReportOptions): Promise<Report>;

  steps(options?: Cancellable): Promise<Step[]>;
  stepBreakdown(options?: Cancellable): Promise<StepBreakdown[]>;
  /** The file's own tracks and the derived ones. Ids of tracks and events stay valid. */
  tracks(options?: Cancellable): Promise<Track[]>;
  /** A derived track of the caller's own, on the first host. Only a call that names it sees it. */
  addTrack(name: string, spans: readonly Span[]): Promise<Track>;
  links(id: number, options?: Cancellable): Promise<EventLinks>;
  /** An event's op, shapes, module and line of code. The first call for a host reads all its events. */
  owner(id: number, options?: Cancellable): Promise<EventOwner>;
  /** Says what the devices can do, for every later rate and finding. It replaces an earlier choice. */
  setHardware(choice: HardwareChoice): Promise<void>;
  tools(options?: Cancellable): Promise<ToolAvailability[]>;
  tool(name: string, options?: ToolOptions & Cancellable): Promise<unknown>;
  /** The tool's tables, whatever the shape of its own reply. `p.title` names each. */
  toolTables(name: string, options?: ToolOptions & Cancellable): Promise<DataTable[]>;
  /** One of the tool's tables as CSV: its main one, or the one at index `table`. */
  toolCsv(name: string, options?: ToolOptions & { table?: number } & Cancellable): Promise<string>;
  /** Every typed table with its columns, and whether this profile has rows for it. */
  tables(options?: Cancellable): Promise<TableInfo[]>;
  /** A further page of the same query costs only its own rows. */
  table(name: string, options?: TableOptions & Cancellable): Promise<Table>;
  /** The same rows and columns, headed by the columns' ids. */
  tableCsv(name: string, options?: TableOptions & Cancellable): Promise<string>;
  /**
   * One SQLite statement that reads the typed tables. A list in place of the options is its
   * parameters. A fault in it is an `invalid-query`, whose `offset` is an index into the text.
   */
  sql(
    query: string,
    options?: (SqlOptions & Cancellable) | readonly TableCell[],
  ): Promise<SqlResult>;
  /** The same rows, headed by the columns' ids. */
  sqlCsv(
    query: string,
    options?: (SqlOptions & Cancellable) | readonly TableCell[],
  ): Promise<string>;
  explain(options?: Cancellable): Promise<Explanation>;
  /** The tables `critical_path`, `critical_ops` and `critical_modules` have it for all steps. */
  criticalPath(options?: StepChoice & Cancellable): Promise<CriticalPath>;
  /** Replays a step with changed durations. */
  whatIf(options?: WhatIfOptions & Cancellable): Promise<Prediction>;
  align(alignment: Alignment): Promise<TraceInfo>;

  instruction(choice?: InstructionChoice & Cancellable): Promise<Instruction>;
  /** A compiled program in XLA's notation, with each instruction's time. */
  programText(options?: ProgramTextOptions & Cancellable): Promise<ProgramText>;
  /** The instructions around one. It costs what it gives, whatever the program's size. */
  programGraph(options?: ProgramGraphOptions & Cancellable): Promise<ProgramGraph>;
  /** Its `HloProto`, as the profile holds it. */
  programBytes(choice?: ProgramChoice & Cancellable): Promise<Uint8Array>;

  /** The recorded ones from the fullest, then the programs from the costliest. */
  allocators(options?: Cancellable): Promise<AllocatorName[]>;
  /** What is alive at one moment. The tables `allocations` and `memory_owners` list it. */
  memory(options?: MemoryOptions & Cancellable): Promise<Memory>;
  memoryChart(options: MemoryChartOptions & Cancellable): Promise<MemoryChart>;
  memoryBlock(block: number, choice?: AllocatorChoice & Cancellable): Promise<MemoryBlock>;

  /** C++ names as their authors wrote them. A name that is not mangled comes back as it is. */
  demangle(names: readonly string[]): Promise<string[]>;

  /** It is answered during a long call too, so it serves for a progress bar. */
  usage(): Promise<Usage>;
  /** The size of the engine's memory. */
  memoryBytes(): Promise<number>;
  close(): Promise<void>;
}
