/** What is derived from a trace on demand. A figure that is unknown is `null`, never zero. */

import type { Utilisation } from "./owner-types.js";
import type { Suggestion } from "./path-types.js";
import type { EventSummary, TimeRange } from "./types.js";

export type StepAttribute =
  "requests" | "tokens" | "prefillRequests" | "prefillTokens" | "decodeRequests" | "decodeTokens";

export interface Step {
  name: string;
  startMs: number;
  durationMs: number;
  /** The program's own step number, where it has one. */
  number: number | null;
  host: number;
  /** Found from what repeats, since the profile has no markers. */
  inferred: boolean;
  /** Steps of one kind are compared with each other: "train", "decode", "step with optimizer". */
  kind: string;
  /**
   * Until the next step starts, on the host or the device, whichever limits. The last step of a
   * recording has its own length.
   */
  periodMs: number;
  /** What a server's marker gives of these. */
  attributes: Partial<Record<StepAttribute, number>>;
  /** The id of its marker, or of the event whose repeats gave it away. */
  event: number;
}

/** Where an event stands among the steps and flows. */
export interface EventLinks {
  step: Step | null;
  flows: { kind: string; direction: "in" | "out"; event: EventSummary }[];
}

export interface ToolAvailability {
  name: string;
  title: string;
  available: boolean;
  /** What is missing and how to record it. */
  reason: string | null;
}

export interface ToolOptions {
  /** All hosts by default. */
  host?: number;
  /** For `op_profile`. */
  groupBy?: "program" | "category" | "provenance";
  /** Adds what XProf's own pages need: the roofline's `Program` rows, and 0 for its null cells. */
  forFrontEnd?: boolean;
}

export interface DataTable {
  cols: {
    id: string;
    label: string;
    type: "string" | "number" | "boolean";
    p?: Record<string, string>;
  }[];
  /** A row's `p.event` is the id of an event that shows it on the timeline. */
  rows: { c: { v: string | number | boolean | null }[]; p?: Record<string, string> }[];
  p?: Record<string, string>;
}

export type StepPart = "input" | "compute" | "communication" | "launch" | "compilation" | "idle";

/** Its times are those that the devices gave the step, however far the host ran ahead of them. */
export interface StepBreakdown extends Step {
  /** The mean over the host's devices. */
  partsMs: Record<StepPart, number>;
  /** Equal for one step of the job on all hosts, and rising with time. Null off the ranks. */
  match: number | null;
  /** Many of its launches have no kernel in the profile, so its parts mean nothing. */
  lostKernels: boolean;
}

/** The iterations of a server within one power of two of tokens. */
export interface StepSize {
  minTokens: number;
  maxTokens: number;
  steps: number;
  p50Ms: number;
  p99Ms: number;
  tokensPerSecond: number | null;
}

export interface StepKind {
  kind: string;
  /** How many there are. */
  steps: number;
  /** Of the typical one. Its parts add up to it. */
  durationMs: number;
  partsMs: Record<StepPart, number>;
  /** The finer reasons under the parts, largest first. The list of reasons is open. */
  reasons: { reason: string; part: StepPart; ms: number }[];
  periodMs: number;
  spreadMs: number;
  p50Ms: number;
  p99Ms: number;
  /** Of the time of all steps. */
  sharePercent: number;
  tokensPerSecond: number | null;
  sizes: StepSize[];
}

/** One device's part in the typical step or, without steps, in the whole profile. */
export interface DeviceBreakdown {
  host: number;
  /** Null for a host with no device. */
  device: string | null;
  partsMs: Record<StepPart, number>;
}

export interface Finding {
  code: string;
  /** One plain sentence. */
  summary: string;
  costMs: number | null;
  figures: { label: string; value: number | string | null; unit: string }[];
  /** For `trace.sql()`: one row, with a column for each of the figures, in their order. */
  query: string;
  /** Sentences that back it up. */
  evidence: string[];
  /** Empty where none fits. */
  advice: string;
  host: number | null;
  step: string | null;
  range: TimeRange | null;
  events: EventSummary[];
}

export interface Explanation {
  healthy: boolean;
  summary: string;
  typicalStep: { durationMs: number; partsMs: Record<StepPart, number> } | null;
  /** The costliest first. `typicalStep` is the first one's. */
  kinds: StepKind[];
  devices: DeviceBreakdown[];
  /** On the first rank, for each kind whose FLOPs are known. The table `utilisation` has all ranks. */
  utilisation: Utilisation[];
  /** Running out of memory first, then by the time they cost. The list of codes is open. */
  findings: Finding[];
  /** What a change would gain in the typical step, the most first. */
  suggestions: Suggestion[];
}

/** How hosts are placed on the shared timeline. */
export type Alignment =
  | { method: "wall-clock" }
  | { method: "collectives" }
  | { method: "step"; step: string }
  | { method: "manual"; host: number; offsetMs: number };

export interface Change {
  name: string;
  a: number | null;
  b: number | null;
  delta: number;
  percent: number | null;
  /** The spread between steps, of both runs together. A smaller change is noise. */
  spread: number;
  status: "changed" | "noise" | "appeared" | "gone";
}

/** Figures are milliseconds per step, and bytes for memory. Lists have the largest change first, and noise last. */
export interface Diff {
  /** `busy` where either run has no steps, so that busy time is compared. */
  basis: "step" | "busy";
  summary: string;
  /** What recurs: the time from step to step over all kinds, weighted by how often each comes. */
  time: Change;
  /** Other measures of the whole. `median` is of the costliest kind's steps, `memory` the highest peak. */
  measures: Record<"median" | "mean" | "p99" | "memory", Change | null>;
  /** The sum of all work on the devices. Null unless both runs have a device. */
  deviceTime: Change | null;
  /** The time from step to step of each kind. */
  kinds: Change[];
  /** The time that each device computes. */
  devices: Change[];
  parts: Change[];
  /** These three match across hardware. They have device time or, without a device, the ops' time. */
  families: Change[];
  /** By the op that the program called, with its input shapes where both runs have them. */
  shapes: Change[];
  /** Self time by module, with repeated layers folded. Empty unless both runs have modules. */
  modules: Change[];
  ops: Change[];
  kernels: Change[];
  memory: Change[];
  /** What is alive at the highest peak, by role and by op and line. */
  memoryRoles: Change[];
  memoryOwners: Change[];
  /** False where either is a snapshot or a program alone, so that only memory is compared. */
  hasTimes: boolean;
}
