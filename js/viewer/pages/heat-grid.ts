/** Lays steps out as hosts by steps, and says how hot each is. */

import type { StepBreakdown } from "../../engine/analysis-types.js";
import { groupBy } from "../state/group-by.js";
import { groupByMatch } from "../state/steps.js";
import { clamp } from "../state/viewport.js";
import { stepLabel } from "./page-parts.js";

const MAX_COLUMNS = 400;
/** A scale reaches at least this many times the median, so that mere noise stays pale. */
const LEAST_HOT_RATIO = 1.5;
/** So much of a step above the median is as hot as can be, or one warm-up step would make all else pale. */
const HOTTEST_SHARE_OF_STEP = 0.5;

/** What a cell's heat stands for. */
export type Measure = (step: StepBreakdown) => number;

export interface HeatScale {
  kind: string;
  medianMs: number;
  hotMs: number;
}

function scaleOf(kind: string, steps: readonly StepBreakdown[], measure: Measure): HeatScale {
  const values = Float64Array.from(steps, measure).sort();
  const durations = Float64Array.from(steps, (step) => step.durationMs).sort();
  const middle = steps.length >> 1;
  const medianMs = values[middle] ?? 0;
  const cappedMs = Math.min(
    values.at(-1) ?? 0,
    medianMs + (durations[middle] ?? 0) * HOTTEST_SHARE_OF_STEP,
  );
  return { kind, medianMs, hotMs: Math.max(medianMs * LEAST_HOT_RATIO, cappedMs) };
}

export class HeatGrid {
  /** A host's steps by column. Where steps share a column, the hottest. */
  readonly rows: { host: number; cells: (StepBreakdown | undefined)[] }[];
  readonly labels: string[] = [];
  /** By kind: a step is judged against its own. */
  readonly scales = new Map<string, HeatScale>();

  readonly #measure: Measure;

  constructor(steps: readonly StepBreakdown[], measure: Measure) {
    this.#measure = measure;
    const matches = groupByMatch(steps);
    for (const [kind, own] of groupBy(matches.flat(), (step) => step.kind)) {
      this.scales.set(kind, scaleOf(kind, own, measure));
    }
    const stepsPerColumn = Math.ceil(matches.length / MAX_COLUMNS);
    const cellsByHost = new Map<number, (StepBreakdown | undefined)[]>();
    matches.forEach((match, i) => {
      const column = Math.floor(i / stepsPerColumn);
      for (const step of match) {
        const cells = cellsByHost.get(step.host) ?? [];
        const rival = cells[column];
        if (!rival || this.#excessOf(step) > this.#excessOf(rival)) cells[column] = step;
        cellsByHost.set(step.host, cells);
        this.labels[column] ??= stepLabel(step);
      }
    });
    this.rows = [...cellsByHost]
      .sort(([a], [b]) => a - b)
      .map(([host, cells]) => ({ host, cells }));
  }

  /** From 0, at the median or below, to 1. */
  heatOf(step: StepBreakdown): number {
    return clamp(this.#excessOf(step), 0, 1);
  }

  #excessOf(step: StepBreakdown): number {
    const { medianMs = 0, hotMs = 0 } = this.scales.get(step.kind) ?? {};
    return (this.#measure(step) - medianMs) / (hotMs - medianMs || 1);
  }
}
