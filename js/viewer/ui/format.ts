const TIME_UNITS = [
  { name: "s", ms: 1e3 },
  { name: "ms", ms: 1 },
  { name: "µs", ms: 1e-3 },
  { name: "ns", ms: 1e-6 },
] as const;
const PICOSECOND = { name: "ps", ms: 1e-9 } as const;
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/** Shown for a figure that is not known. */
export const UNKNOWN = "–";

function timeUnit(ms: number): { name: string; ms: number } {
  return TIME_UNITS.find((unit) => Math.abs(ms) >= unit.ms * 0.9995) ?? PICOSECOND;
}

/** Cheaper than `Intl`, whose first use alone can cost a frame. */
function groupThousands(digits: string): string {
  return digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** Whole numbers in full, and others to about four significant digits. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return groupThousands(
    String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(size < 1 ? 3 : 4))),
  );
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms === 0) return "0";
  const unit = timeUnit(ms);
  return `${formatNumber(ms / unit.ms)} ${unit.name}`;
}

/** A time with just enough digits to tell it from one `resolutionMs` away, in the unit that suits `scaleMs`. */
export function formatTime(ms: number, resolutionMs: number, scaleMs = ms): string {
  if (ms === 0) return "0";
  const unit = timeUnit(scaleMs);
  const decimals = Math.min(12, Math.max(0, Math.ceil(Math.log10(unit.ms / resolutionMs) - 1e-9)));
  const [whole = "", fraction = ""] = (ms / unit.ms).toFixed(decimals).split(".");
  const digits = fraction.replace(/0+$/, "").replace(/(\d{3})(?=\d)/g, "$1\u202f");
  return `${groupThousands(whole)}${digits === "" ? "" : `.${digits}`} ${unit.name}`;
}

/** A time to the picosecond. */
export function formatExactTime(ms: number): string {
  return formatTime(ms, PICOSECOND.ms);
}

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return UNKNOWN;
  const power = Math.min(
    BYTE_UNITS.length - 1,
    Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10),
  );
  return `${formatNumber(Number((bytes / 1024 ** power).toPrecision(4)))} ${BYTE_UNITS[power] ?? ""}`;
}

/** A counter's sample. Its series is all that tells its unit. */
export function formatSample(value: number, series: string): string {
  return /^bytes$/i.test(series) ? formatBytes(value) : formatNumber(value);
}

export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.0005) return "< 0.1%";
  return `${(fraction * 100).toFixed(1)}%`;
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Keeps a name of any length fit for a tooltip or an announcement. */
export function abbreviate(text: string, length = 240): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
