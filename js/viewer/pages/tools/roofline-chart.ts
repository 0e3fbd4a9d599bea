import type { ChartDataset } from "chart.js";
import type { Workspace } from "../../state/workspace.js";
import { abbreviate, formatDuration, formatNumber } from "../../ui/format.js";
import type { Row } from "../../ui/table/source.js";
import { type Theme, withAlpha } from "../../ui/theme.js";
import { formatValue } from "../../ui/units.js";
import { axis, chart, tooltipColours } from "../chart.js";

interface Point {
  /** FLOPs per byte. */
  x: number;
  /** FLOPs per second. */
  y: number;
  name: string;
  selfMs: number;
  event: number | null;
}

export interface Roof {
  flopsPerSecond: number;
  bytesPerSecond: number;
}

export function pointsOf(rows: readonly Row[]): Point[] {
  const points = rows.map((row) => ({
    x: Number(row.flops_per_byte),
    y: Number(row.flops_per_s),
    name: String(row.name),
    selfMs: Number(row.self_ms),
    event: typeof row.event === "number" ? row.event : null,
  }));
  return points.filter(({ x, y }) => x > 0 && y > 0);
}

/** One for each kind of device whose peaks are known. */
export function roofsOf(rows: readonly Row[]): Roof[] {
  const roofs = new Map<string, Roof>();
  for (const row of rows) {
    const flopsPerSecond = Number(row.peak_flops_per_s);
    const bytesPerSecond = Number(row.peak_bytes_per_s);
    if (flopsPerSecond > 0 && bytesPerSecond > 0)
      roofs.set(`${flopsPerSecond} ${bytesPerSecond}`, { flopsPerSecond, bytesPerSecond });
  }
  return [...roofs.values()];
}

/** The FLOPs per byte above which an op is bound by compute. */
export function ridgeOf({ flopsPerSecond, bytesPerSecond }: Roof): number {
  return flopsPerSecond / bytesPerSecond;
}

function decadesAround(values: readonly number[]): { min: number; max: number } {
  return {
    min: 10 ** Math.floor(Math.log10(Math.min(...values))),
    max: 10 ** Math.ceil(Math.log10(Math.max(...values) * 1.5)),
  };
}

/** Has ticks only at the powers of ten. */
function logAxis(theme: Theme, format: (value: number) => string, title: string) {
  const afterBuildTicks = (scale: { ticks: { value: number }[] }): void => {
    scale.ticks = scale.ticks.filter(
      ({ value }) => Math.abs(Math.log10(value) - Math.round(Math.log10(value))) < 1e-9,
    );
  };
  return { ...axis(theme, format, title), type: "logarithmic" as const, afterBuildTicks };
}

function pointDataset(theme: Theme, points: Point[]): ChartDataset<"scatter"> {
  const longestMs = Math.max(...points.map(({ selfMs }) => selfMs));
  const radii = points.map(({ selfMs }) => 3 + 9 * Math.sqrt(selfMs / longestMs));
  return {
    data: points,
    pointRadius: radii,
    pointHoverRadius: radii,
    borderColor: theme.parts.compute,
    backgroundColor: withAlpha(theme.parts.compute, 0.4),
  };
}

function roofDataset(
  theme: Theme,
  roof: Roof,
  least: number,
  most: number,
): ChartDataset<"scatter"> {
  return {
    data: [least, ridgeOf(roof), most].map((x) => ({
      x,
      y: Math.min(roof.flopsPerSecond, x * roof.bytesPerSecond),
    })),
    showLine: true,
    pointRadius: 0,
    pointHitRadius: 0,
    pointHoverRadius: 0,
    borderWidth: 2,
    borderColor: theme.parts.input,
  };
}

function describe({ x, y, selfMs }: Point): string {
  return [formatValue(y, "flops/s"), formatValue(x, "flops/byte"), formatDuration(selfMs)].join(
    " · ",
  );
}

/** Ops by intensity and rate, under the roof that the device's bandwidth and peak rate make. */
export function renderRoofline(
  workspace: Workspace,
  theme: Theme,
  points: Point[],
  roofs: readonly Roof[],
): unknown {
  return chart<"scatter">(
    "Roofline: the rate of each op against its FLOPs per byte",
    [points, theme],
    () => {
      const across = decadesAround([...points.map(({ x }) => x), ...roofs.map(ridgeOf)]);
      const up = decadesAround([
        ...points.map(({ y }) => y),
        ...roofs.map((roof) => roof.flopsPerSecond),
      ]);
      return {
        onPick(index) {
          const event = points[index]?.event ?? null;
          if (event !== null) workspace.revealEvent(event);
        },
        config: {
          type: "scatter",
          data: {
            datasets: [
              pointDataset(theme, points),
              ...roofs.map((roof) => roofDataset(theme, roof, across.min, across.max)),
            ],
          },
          options: {
            scales: {
              x: { ...logAxis(theme, formatNumber, "FLOPs per byte"), ...across },
              y: { ...logAxis(theme, (rate) => formatValue(rate, "flops/s"), ""), ...up },
            },
            plugins: {
              tooltip: {
                ...tooltipColours(theme),
                displayColors: false,
                filter: (item, index) => item.datasetIndex === 0 && index === 0,
                callbacks: {
                  title: ([item]) => abbreviate(points[item?.dataIndex ?? -1]?.name ?? "", 70),
                  label: ({ raw }) => describe(raw as Point),
                },
              },
            },
          },
        },
      };
    },
  );
}
