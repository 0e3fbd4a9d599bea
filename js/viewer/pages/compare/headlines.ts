/** The figures above a comparison, each with its label. */

import type { Change, Diff } from "../../../engine/analysis-types.js";
import type { Unit } from "../../../engine/table-types.js";
import { formatDuration } from "../../ui/format.js";
import { formatChange, formatValue } from "../../ui/units.js";

const MEASURES: readonly {
  id: keyof Diff["measures"] | "deviceTime";
  label: string;
  unit: Unit;
}[] = [
  { id: "deviceTime", label: "Device time", unit: "ms" },
  { id: "median", label: "Median step", unit: "ms" },
  { id: "mean", label: "Mean step", unit: "ms" },
  { id: "p99", label: "p99", unit: "ms" },
  { id: "memory", label: "Peak memory", unit: "bytes" },
];

export function headlinesOf({ time, basis, hasTimes }: Diff): [string, string][] {
  if (!hasTimes) return [];
  const measure = basis === "step" ? "step to step" : "busy time";
  const headlines: [string, string][] = [
    [`A, ${measure}`, formatDuration(time.a)],
    [`B, ${measure}`, formatDuration(time.b)],
  ];
  if (time.percent === null) return headlines;
  const label = time.status === "noise" ? "Within noise" : "Change";
  return [...headlines, [label, formatChange(time.percent, "percent")]];
}

function describe({ a, b, percent }: Change, unit: Unit): string {
  const change = percent === null ? "" : ` (${formatChange(percent, "percent")})`;
  return `${formatValue(a, unit)} → ${formatValue(b, unit)}${change}`;
}

export function otherMeasuresOf({ measures, deviceTime }: Diff): [string, string][] {
  return MEASURES.flatMap(({ id, label, unit }): [string, string][] => {
    const change = { ...measures, deviceTime }[id];
    return change ? [[label, describe(change, unit)]] : [];
  });
}
