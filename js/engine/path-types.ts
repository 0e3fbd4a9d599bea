/** The critical path of a step, and what a change would gain. */

import type { StepPart } from "./analysis-types.js";
import type { EventSummary } from "./types.js";

export interface StepChoice {
  /** A name or a number. By default the typical step, or a profile without steps as a whole. */
  step?: string | number;
  /** All ranks by default. */
  host?: number;
}

/** The chain of events that makes a step as long as it is. Its stretches add up to `durationMs`. */
export interface CriticalPath {
  /** The slowest of the step. */
  host: number;
  step: string | null;
  startMs: number;
  /** Until the next step starts. */
  durationMs: number;
  /** The list of reasons is open. Only a profile without steps has stretches with no event. */
  stretches: {
    startMs: number;
    durationMs: number;
    reason: string;
    event: number | null;
    track: number | null;
    row: number | null;
  }[];
}

export interface Scale {
  /** Part of the name of a kernel, an op or a module, or a family; else of a function or annotation. */
  match: string;
  /** Of its time, from 0 to 1000: 0.5 is twice as fast. */
  factor: number;
  /** With any but `any`, `match` is that whole name, as its table has it. */
  by?: "any" | "name" | "op" | "module" | "family" | "source";
}

/** `host` is its launches and all code between them, but not the wait for input. */
export type Freed = "launches" | "host" | "input" | "communication" | "late-rank";

export interface WhatIfOptions extends StepChoice {
  /** A list, or factors by the text to match. */
  scale?: readonly Scale[] | Record<string, number>;
  free?: readonly Freed[];
}

export interface PathBar {
  /** From the step's start. */
  startMs: number;
  durationMs: number;
  /** These are of the longest of the stretches that it stands for. */
  reason: string;
  part: StepPart;
  name: string;
}

export interface Prediction {
  host: number;
  step: string | null;
  summary: string;
  /** The step as recorded, until the next one starts. */
  baselineMs: number;
  /** Null where it is declined. */
  predictedMs: number | null;
  gainMs: number | null;
  /** Why the profile allows no prediction. */
  declined: string | null;
  /** What takes the most of the predicted step's path. */
  limit: { reason: string; part: StepPart; ms: number; event: EventSummary | null } | null;
  assumptions: string[];
  /** For drawing: each has several hundred bars at most. */
  recordedPath: PathBar[];
  predictedPath: PathBar[];
}

/** A change worth trying. Pass `scale` and `free` to `whatIf()` for the whole prediction. */
export interface Suggestion {
  step: string | null;
  summary: string;
  baselineMs: number;
  predictedMs: number;
  gainMs: number;
  scale: Scale[];
  free: Freed[];
}
