import type { TableCell, Unit } from "../../engine/table-types.js";
import { formatBytes, formatDuration, formatNumber, formatPercent, UNKNOWN } from "./format.js";

const DECIMAL_PREFIXES = ["", "k", "M", "G", "T", "P", "E"];

function withPrefix(value: number, unit: string): string {
  const power = Math.min(
    DECIMAL_PREFIXES.length - 1,
    Math.floor(Math.log10(Math.max(1, Math.abs(value))) / 3),
  );
  return `${formatNumber(value / 1000 ** power)} ${DECIMAL_PREFIXES[power] ?? ""}${unit}`;
}

type NumberFormat = (value: number) => string;

const FORMATS: Partial<Record<string, NumberFormat>> = {
  id: String,
  event: String,
  count: formatNumber,
  number: formatNumber,
  ms: formatDuration,
  bytes: formatBytes,
  percent: (percent) => formatPercent(percent / 100),
  flops: (flops) => withPrefix(flops, "FLOP"),
  "flops/s": (rate) => withPrefix(rate, "FLOP/s"),
  "bytes/s": (rate) => withPrefix(rate, "B/s"),
  "flops/byte": (intensity) => `${formatNumber(intensity)} FLOP/B`,
} satisfies Partial<Record<Unit, NumberFormat>>;

/** A unit that is not known here is written as it comes. */
export function formatValue(value: TableCell | undefined, unit: string): string {
  if (value === null || value === undefined) return UNKNOWN;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return value;
  return FORMATS[unit]?.(value) ?? `${formatNumber(value)} ${unit}`.trim();
}

export function formatChange(value: number, unit: Unit): string {
  const size = formatValue(Math.abs(value), unit);
  if (value === 0) return size;
  return value > 0 ? `+${size}` : `−${size}`;
}

export function isNumeric(unit: Unit): boolean {
  return unit !== "text" && unit !== "flag";
}
