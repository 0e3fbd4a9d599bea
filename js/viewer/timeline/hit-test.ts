/** Finds what is drawn under the pointer, from the data that drew it. */

import type { Step } from "../../engine/analysis-types.js";
import type { DisplayNames } from "../state/display-names.js";
import type { Tip } from "../ui/canvas-component.js";
import { formatCount, formatDuration, formatPercent, formatSample } from "../ui/format.js";
import { describeStep } from "../ui/step-text.js";
import type { PlacedRow } from "./frame.js";
import { firstWhere, RULER_HEIGHT, STEP_ROW_HEIGHT } from "./layout.js";
import type { Scene } from "./scene.js";
import type { RowData } from "./view-cache.js";

const TOLERANCE_PIXELS = 4;

export type Hit = Tip &
  (
    | { kind: "event"; id: number; startMs: number; durationMs: number }
    | { kind: "step"; step: Step }
  );

function hitStep(steps: readonly Step[], timeMs: number): Hit | null {
  const step = steps[firstWhere(0, steps.length, (i) => (steps[i]?.startMs ?? 0) > timeMs) - 1];
  if (!step || timeMs > step.startMs + step.durationMs) return null;
  return { kind: "step", step, title: step.name, detail: describeStep(step) };
}

function hitSample(
  { track, row }: PlacedRow,
  data: RowData,
  timeMs: number,
  toleranceMs: number,
): Hit | null {
  const { counters } = data.view;
  const i =
    firstWhere(
      data.first,
      data.end,
      (at) => (counters.timeMs[at] ?? 0) > timeMs + toleranceMs / 4,
    ) - 1;
  if (i < data.first) return null;
  const series = track.series[row]?.name ?? track.name;
  const [last, min, max] = [counters.last, counters.min, counters.max].map((values) =>
    formatSample(values[i] ?? 0, series),
  );
  return {
    kind: "event",
    id: counters.id[i] ?? 0,
    startMs: counters.timeMs[i] ?? 0,
    durationMs: 0,
    title: `${series}: ${last ?? ""}`,
    detail: min === max ? track.name : `from ${min ?? ""} to ${max ?? ""} here`,
  };
}

function hitSlice(
  data: RowData,
  displayNames: DisplayNames,
  timeMs: number,
  toleranceMs: number,
): Hit | null {
  const { slices, names } = data.view;
  const next = firstWhere(data.first, data.end, (i) => (slices.startMs[i] ?? 0) > timeMs);
  const endBeforeMs = (slices.startMs[next - 1] ?? 0) + (slices.durationMs[next - 1] ?? 0);
  const gapBeforeMs = next > data.first ? timeMs - endBeforeMs : Infinity;
  const gapAfterMs = next < data.end ? (slices.startMs[next] ?? 0) - timeMs : Infinity;
  if (Math.min(gapBeforeMs, gapAfterMs) > toleranceMs) return null;
  const i = gapBeforeMs <= gapAfterMs ? next - 1 : next;
  const durationMs = slices.durationMs[i] ?? 0;
  const count = slices.count[i] ?? 1;
  const merged = ` · longest of ${formatCount(count, "event")} here, ${formatPercent(slices.busy[i] ?? 0)} busy`;
  return {
    kind: "event",
    id: slices.id[i] ?? 0,
    startMs: slices.startMs[i] ?? 0,
    durationMs,
    title: displayNames.short(names[slices.name[i] ?? 0] ?? ""),
    detail: (durationMs === 0 ? "instant" : formatDuration(durationMs)) + (count > 1 ? merged : ""),
  };
}

export function hitTest(
  { frame, cache, workspace }: Scene,
  { x, y }: { x: number; y: number },
): Hit | null {
  const timeMs = frame.timeAt(x);
  const stepHost = frame.stepHosts[Math.floor((y - RULER_HEIGHT) / STEP_ROW_HEIGHT)];
  if (stepHost !== undefined) return hitStep(workspace.steps.get(stepHost) ?? [], timeMs);
  const row = frame.rowAt(y);
  const data = row && cache.row(row);
  if (!data) return null;
  const toleranceMs = TOLERANCE_PIXELS / frame.pixelsPerMs;
  return row.track.kind === "counter"
    ? hitSample(row, data, timeMs, toleranceMs)
    : hitSlice(data, workspace.names, timeMs, toleranceMs);
}
