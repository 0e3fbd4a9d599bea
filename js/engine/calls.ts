/**
 * The calls of core/rpc: what each takes and gives. tests/engine/boundary.test.mjs checks the
 * engine's list of calls and its real replies against these types.
 */

import type { Usage } from "./api.js";
import type {
  Alignment,
  DataTable,
  Diff,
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
import type { CriticalPath, Prediction, StepChoice, WhatIfOptions } from "./path-types.js";
import type { Table, TableCell, TableInfo, TableOptions } from "./table-types.js";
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
  TraceFormat,
  TraceInfo,
  Track,
  View,
  ViewRequest,
} from "./types.js";

type None = object;

interface LoadParameters extends Partial<TimeRange> {
  files: { path: string; modifiedMs?: number; found: boolean }[];
  run?: string;
  hosts?: readonly string[];
  maxMemoryBytes?: number;
  residentBytes?: number;
}

export interface NextFile {
  index: number;
  phase: "scanning" | "reading";
  /** When reading: the files that come after this one. */
  queued?: number[];
  /** The engine takes the file inflated as well as gzipped. */
  takesInflated: boolean;
  /** It holds a database, which the engine reads at any place. */
  needsRandomAccess: boolean;
}

export interface ByteRange {
  startByte: number;
  endByte: number;
}

/** All that another engine must know to decode one file of a load. */
export interface ShardPlan {
  index: number;
  path: string;
  takesInflated: boolean;
  jobs: { ordinal: number; path: string; hostName: string }[];
}

/** The same for a stretch of one file. */
export interface PartPlan extends ByteRange {
  format: string;
  context: string;
}

/** What a file's first bytes say. Only `listRuns` reads more of it than `format`. */
export interface FileHead {
  format: TraceFormat | null;
  isConvincing: boolean;
  isMerged: boolean;
  rank: number | null;
  worldSize: number | null;
  pid: number | null;
  firstStep: number | null;
  startMs: number | null;
  startIsUnixTime: boolean;
}

export interface ListedRun {
  name: string;
  /** Other names that it answers to. */
  aliases: string[];
  /** Where it lies, or what its ranks' folders share. */
  folder: string;
  files: {
    /** Among the files that were passed. */
    index: number;
    /** The same for all the files of one process. */
    host: string;
    /** Its name without extensions. */
    stem: string;
    /** Another file of the run has its events. */
    isCopy: boolean;
  }[];
}

interface ViewReply extends Omit<View, "names"> {
  /** Those that no earlier view has sent. */
  newNames: [index: number, name: string][];
}

export interface Calls {
  calls(_: None): string[];
  info(_: None): TraceInfo;
  usage(_: None): Usage;

  begin(_: LoadParameters): null;
  nextFile(_: None): NextFile | null;
  endFile(_: None): null;
  /** With a key, `imageNext` then gives the trace as it was loaded. */
  finish(_: { imageKey?: string }): TraceInfo;

  /** core/rpc/image_calls.cc gives the order of these. */
  shardPlans(_: None): ShardPlan[];
  beginShard(_: ShardPlan): null;
  endShard(_: None): null;
  imageNext(_: None): { bytes: Uint8Array<ArrayBuffer> };
  expectShard(_: None): null;
  partPlans(_: { nearBytes: number[] }): PartPlan[];
  beginPart(_: PartPlan): null;
  endPart(_: None): null;
  /** False where the file's importer does not stand at that byte. */
  expectPart(_: { startByte: number }): boolean;
  /** Where the reading of the file goes on. */
  takePart(_: None): number;
  expectImage(_: { key: string }): null;

  beginHead(_: None): null;
  endHead(_: None): FileHead;
  /** `otherPaths` are of files that make their folder a run, though they are no profiles. */
  listRuns(_: {
    files: { path: string; modifiedMs?: number; head: FileHead }[];
    otherPaths: string[];
  }): ListedRun[];

  /** `resendsNames` is for an engine that several callers share. */
  view(_: ViewRequest & { resendsNames?: boolean }): ViewReply;
  event(_: { id: number }): EventDetails;
  eventAt(_: {
    track: number;
    row: number;
    timeMs: number;
    toleranceMs?: number;
  }): EventSummary | null;
  search(_: SearchOptions & { text: string }): SearchResult;
  statistics(_: Scope & Narrowing): NameStatistics[];
  flameGraph(_: Scope): FlameNode[];
  distribution(_: Scope & { name: string }): NameDistribution;
  activity(_: { bins: number }): number[];
  demangle(_: { names: readonly string[] }): string[];

  exportStart(_: ExportOptions): number;
  /** Empty once the file is complete. */
  exportNext(_: { handle: number }): { bytes: Uint8Array };
  exportClose(_: { handle: number }): null;

  steps(_: None): Step[];
  stepBreakdown(_: None): StepBreakdown[];
  tracks(_: None): Track[];
  addTrack(_: { name: string; spans: readonly Span[] }): Track;
  links(_: { id: number }): EventLinks;
  owner(_: { id: number }): EventOwner;
  setHardware(_: HardwareChoice): null;
  tools(_: None): ToolAvailability[];
  tool(_: ToolOptions & { name: string }): unknown;
  toolTables(_: ToolOptions & { name: string }): DataTable[];
  toolCsv(_: ToolOptions & { name: string; table?: number }): string;
  tables(_: None): TableInfo[];
  table(_: TableOptions & { name: string }): Table;
  tableCsv(_: TableOptions & { name: string }): string;
  /** With `csv`, the rows come in that form alone. */
  sql(_: SqlOptions & { query: string; csv?: boolean }): SqlResult & { csv?: string };
  csv(_: {
    header: readonly string[];
    rows: readonly (readonly TableCell[])[];
    quoteAll?: boolean;
  }): string;
  explain(_: None): Explanation;
  findingsHtml(_: None): string;
  /** `html` goes into the template, with an export of the scope in `format`. */
  report(_: Scope & { title: string; state?: unknown }): {
    contents: string[];
    format: "json" | "xspace";
    html: string;
  };
  criticalPath(_: StepChoice): CriticalPath;
  whatIf(_: WhatIfOptions): Prediction;
  align(_: Alignment): TraceInfo;
  instruction(_: InstructionChoice): Instruction;
  programText(_: ProgramTextOptions): ProgramText;
  programGraph(_: ProgramGraphOptions): ProgramGraph;
  programBytes(_: ProgramChoice): { bytes: Uint8Array };
  /** In the shape that XProf's page takes. */
  memoryViewer(_: ProgramChoice & { memorySpace?: number }): unknown;
  allocators(_: None): AllocatorName[];
  memory(_: MemoryOptions): Memory;
  memoryChart(_: MemoryChartOptions): MemoryChart;
  memoryBlock(_: AllocatorChoice & { block: number }): MemoryBlock;
  /** Only `diff` reads it. */
  diffSummary(_: None): unknown;
  diff(_: { a: unknown; b: unknown }): Diff;
}

export type CallName = keyof Calls;
export type ParametersOf<Name extends CallName> = Parameters<Calls[Name]>[0];
export type ReplyOf<Name extends CallName> = ReturnType<Calls[Name]>;
