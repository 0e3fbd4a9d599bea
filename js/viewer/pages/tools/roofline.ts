import type { DataTable } from "../../../engine/analysis-types.js";
import { abbreviate, formatDuration, formatNumber } from "../../ui/format.js";
import { type Theme, withAlpha } from "../../ui/theme.js";
import { axis, chart, tooltipColours } from "../chart.js";

const BYTES_PER_GIBIBYTE_IN_BILLIONS = 2 ** 30 / 1e9;

interface Point {
  x: number;
  y: number;
  row: number;
  name: string;
  selfMs: number;
}

/** Each op once: the table repeats them for the average and for each step. */
function pointsOf({ cols, rows }: DataTable): Point[] {
  const seen = new Set<string>();
  return rows.flatMap(({ c }, row) => {
    const cell = (id: string) => c[cols.findIndex((column) => column.id === id)]?.v;
    const [x, y, name] = [
      Number(cell("operational_intensity")),
      Number(cell("measured_flop_rate")),
      String(cell("operation")),
    ];
    const key = `${String(cell("hlo_module_id"))} ${name}`;
    if (cell("step") !== "Total" || !(x > 0 && y > 0) || seen.has(key)) return [];
    seen.add(key);
    return [{ x, y, row, name, selfMs: Number(cell("total_self_time")) / 1000 }];
  });
}

/** Labels only the powers of ten. */
function decade(value: number): string {
  return Math.abs(Math.log10(value) % 1) < 1e-9 ? formatNumber(value) : "";
}

/** Ops by intensity and rate, under the roof that the device's bandwidth and peak rate make. */
export function renderRoofline(
  table: DataTable,
  theme: Theme,
  onPick: (row: number) => void,
): unknown {
  return chart<"scatter">(
    "Roofline: the rate of each op against its FLOPs per byte",
    [table, theme],
    () => {
      const points = pointsOf(table);
      const peakRate = Number(table.p?.peak_flop_rate);
      const bandwidth = Number(table.p?.peak_hbm_bw) * BYTES_PER_GIBIBYTE_IN_BILLIONS;
      const ridge = peakRate / bandwidth;
      const xs = [...points.map(({ x }) => x), ...(ridge > 0 ? [ridge] : [])];
      const [least, most] = [
        10 ** Math.floor(Math.log10(Math.min(...xs))),
        10 ** Math.ceil(Math.log10(Math.max(...xs) * 1.5)),
      ];
      const roof =
        ridge > 0
          ? [least, ridge, most].map((x) => ({ x, y: Math.min(peakRate, x * bandwidth) }))
          : [];
      const longestMs = Math.max(...points.map(({ selfMs }) => selfMs));
      const logAxis = (title: string) => {
        const afterBuildTicks = (scale: { ticks: { value: number }[] }): void =>
          void (scale.ticks = scale.ticks.filter(({ value }) => decade(value) !== ""));
        return { ...axis(theme, decade, title), type: "logarithmic" as const, afterBuildTicks };
      };
      const radii = points.map(({ selfMs }) => 3 + 9 * Math.sqrt(selfMs / longestMs));
      return {
        onPick: (index) => points[index] && onPick(points[index].row),
        config: {
          type: "scatter",
          data: {
            datasets: [
              {
                data: points,
                pointRadius: radii,
                pointHoverRadius: radii,
                borderColor: theme.parts.compute,
                backgroundColor: withAlpha(theme.parts.compute, 0.4),
              },
              {
                data: roof,
                showLine: true,
                pointRadius: 0,
                pointHitRadius: 0,
                pointHoverRadius: 0,
                borderWidth: 2,
                borderColor: theme.parts.input,
              },
            ],
          },
          options: {
            scales: {
              x: { ...logAxis("FLOPs per byte"), min: least, max: most },
              y: logAxis("GFLOP/s"),
            },
            plugins: {
              tooltip: {
                ...tooltipColours(theme),
                displayColors: false,
                filter: (item, index) => item.datasetIndex === 0 && index === 0,
                callbacks: {
                  title: ([item]) => abbreviate(points[item?.dataIndex ?? -1]?.name ?? "", 70),
                  label: ({ dataIndex }) => {
                    const { x = 0, y = 0, selfMs = 0 } = points[dataIndex] ?? {};
                    return `${formatNumber(y)} GFLOP/s · ${formatNumber(x)} FLOPs per byte · ${formatDuration(selfMs)}`;
                  },
                },
              },
            },
          },
        },
      };
    },
  );
}
