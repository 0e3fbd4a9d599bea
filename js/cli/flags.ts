/** Parsers for flag values, and the flags that pick some of a trace's events. */

import { type Command, InvalidArgumentError } from "commander";
import { type Narrowing, type Scope, type Trace, TracelaneError } from "../engine/index.js";

export function parseNumber(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export function parseCount(text: string): number {
  const value = parseNumber(text);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new InvalidArgumentError("It must be a whole number, not below zero.");
}

export function parsePositiveCount(text: string): number {
  const value = parseNumber(text);
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new InvalidArgumentError("It must be a whole number above zero.");
}

/** For a flag that may be repeated. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export interface ScopeFlags {
  startMs?: number;
  endMs?: number;
  track?: string[];
  derived?: boolean;
}

export function addRangeFlags(command: Command): Command {
  return command
    .option("--start-ms <ms>", "only events that reach this time or later", parseNumber)
    .option("--end-ms <ms>", "only events that start before this time", parseNumber)
    .option(
      "--track <id|text>",
      'only this track, or those whose "process/track" has the text; repeatable',
      collect,
    );
}

export function addScopeFlags(command: Command): Command {
  return addRangeFlags(command).option(
    "--derived",
    "include derived tracks, such as steps and framework ops",
  );
}

export interface NarrowingFlags extends Omit<Narrowing, "categories"> {
  category?: string[];
}

export function addNarrowingFlags(command: Command): Command {
  return command
    .option("--device", "only work on a GPU or a TPU: kernels, copies and XLA ops")
    .option("--category <name>", "only this category, such as kernel; repeatable", collect)
    .option("--step <name|number>", "only what belongs to this step")
    .option("--min-duration-ms <ms>", "only events that last at least this long", parseNumber)
    .option("--max-duration-ms <ms>", "only events that last at most this long", parseNumber);
}

export function narrowingOf(flags: NarrowingFlags): Narrowing {
  const { category: categories, step, minDurationMs, maxDurationMs, device } = flags;
  return { categories, step, minDurationMs, maxDurationMs, device };
}

export async function scopeOf(trace: Trace, flags: ScopeFlags): Promise<Scope> {
  const { startMs, endMs, track: wanted, derived } = flags;
  if (!wanted && !derived) return { startMs, endMs };
  const all = derived ? await trace.tracks() : trace.info.tracks;
  const chosen = wanted?.flatMap((text) => {
    const matches = all.filter(({ id, name, process }) => {
      if (/^\d+$/.test(text)) return id === Number(text);
      const label = `${trace.info.processes[process]?.name}/${name}`;
      return label.toLowerCase().includes(text.toLowerCase());
    });
    if (matches.length > 0) return matches;
    const message = `No track matches "${text}". \`tracelane info\` lists them.`;
    throw new TracelaneError("invalid-argument", message);
  });
  return { startMs, endMs, tracks: [...new Set(chosen ?? all)].map(({ id }) => id) };
}
