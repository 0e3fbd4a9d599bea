/** What is derived from a trace on demand. A figure that is unknown is `null`, never zero. */

import type { EventSummary, TimeRange } from "./types.js";

export interface Step {
  name: string;
  startMs: number;
  durationMs: number;
  /** The program's own step number, where it has one. */
  number: number | null;
  host: number;
  /** Found from what repeats, since the profile has no markers. */
  inferred: boolean;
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

/** Where the host runs far ahead of its device, the times are those that the device gave the step. */
export interface StepBreakdown extends Step {
  partsMs: Record<StepPart, number>;
}

export interface Finding {
  code: string;
  /** One plain sentence. */
  summary: string;
  costMs: number | null;
  figures: { label: string; value: number | string | null; unit: string }[];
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
  /** Ranked by the time they cost. */
  findings: Finding[];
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
  time: Change;
  parts: Change[];
  ops: Change[];
  kernels: Change[];
  memory: Change[];
}
