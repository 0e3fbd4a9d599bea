import { formatTime } from "../ui/format.js";

const MIN_TICK_SPACING = 96;

export interface Ticks {
  /** Deep in a trace, labels count from this time, which is shown once. Otherwise 0. */
  baseMs: number;
  stepMs: number;
  ticks: { timeMs: number; label: string }[];
}

/** Round times, 1, 2 or 5 of a power of ten apart. */
export function ticksFor(startMs: number, endMs: number, width: number): Ticks {
  const leastMs = ((endMs - startMs) * MIN_TICK_SPACING) / width;
  const power = 10 ** Math.floor(Math.log10(leastMs));
  const stepMs = power * ([1, 2, 5].find((factor) => factor * power >= leastMs) ?? 10);
  const baseUnitMs = power * 100;
  const baseMs = startMs > stepMs * 2000 ? Math.floor(startMs / baseUnitMs) * baseUnitMs : 0;
  const ticks = [];
  for (let k = Math.ceil((startMs - baseMs) / stepMs); baseMs + k * stepMs <= endMs; k++) {
    const label = formatTime(k * stepMs, stepMs, endMs - baseMs);
    ticks.push({ timeMs: baseMs + k * stepMs, label: baseMs === 0 ? label : `+${label}` });
  }
  return { baseMs, stepMs, ticks };
}
