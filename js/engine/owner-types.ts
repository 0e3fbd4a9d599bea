/** Whose time an event is, and what the devices can do: `trace.owner()` and `trace.setHardware()`. */

import type { EventSummary } from "./types.js";

/** Each part is `null` where the profile does not say. */
export interface EventOwner {
  /** The innermost op around the event or its launch. */
  op: string | null;
  /** The op's input shapes or, for an XLA op, the shape of its result. */
  shapes: string | null;
  /** Modules and name scopes, outermost first, with "/" between them. */
  module: string | null;
  /** The innermost line of the program's own code. */
  source: string | null;
  /** Of work on a device, such as "attention". The list is open. */
  family: string | null;
  /** Of an XLA op whose program the profile holds, for `trace.instruction()`. */
  program: string | null;
  instruction: string | null;
  /** Then the module and the source are those of the forward op. */
  backward: boolean;
  /** It ran as part of a graph, so its op is in the graph's capture. */
  replayed: boolean;
  launch: EventSummary | null;
  opEvent: EventSummary | null;
}

/** The arithmetic of one device in one step of a kind or, without steps, in the whole profile. */
export interface Utilisation {
  kind: string;
  flops: number;
  flopsPerSecond: number | null;
  /** What its FLOPs would take at each op's own peak, as a share of the time from step to step. */
  mfuPercent: number | null;
  /** Of the device's time, that in ops whose FLOPs are not known. */
  uncostedPercent: number | null;
  /** Products are among those ops, so the real figures are higher. */
  isLowerBound: boolean;
}

/** `fp16` stands for bfloat16 too, and `fp8` for 8-bit integers. */
export type Precision = "fp4" | "fp8" | "fp16" | "tf32" | "fp32" | "fp64";

/** What is left out stays as the profile has it. */
export interface HardwareChoice {
  /** A name in the table `known_devices`. */
  device?: string;
  /** Of one device. A single figure holds for all precisions. */
  peakTeraflops?: number | Partial<Record<Precision, number>>;
  peakGigabytesPerSecond?: number;
}
