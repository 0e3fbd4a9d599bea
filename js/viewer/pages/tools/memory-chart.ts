import type { Workspace } from "../../state/workspace.js";
import { abbreviate, formatBytes, formatDuration } from "../../ui/format.js";
import type { Row } from "../../ui/table/source.js";
import { type Theme, withAlpha } from "../../ui/theme.js";
import { axis, chart, tooltipColours } from "../chart.js";

/** Rows of `memory_timeline`, as a curve whose points lead to their events. */
export function renderMemoryCurve(
  workspace: Workspace,
  theme: Theme,
  samples: readonly Row[],
  peakBytes: number,
): unknown {
  // The axis picks round numbers, which are round sizes only in the unit that the peak is written in.
  const unitBytes = 1024 ** Math.floor(Math.log2(Math.max(1, peakBytes)) / 10);
  return chart<"line">("Memory in use over time", [samples, theme], () => ({
    onPick(index) {
      const event = samples[index]?.event;
      if (typeof event === "number") workspace.revealEvent(event);
    },
    config: {
      type: "line",
      data: {
        datasets: [
          {
            data: samples.map((sample) => ({
              x: Number(sample.time_ms),
              y: Number(sample.used_bytes) / unitBytes,
            })),
            stepped: true,
            fill: true,
            borderWidth: 1.5,
            pointRadius: 0,
            borderColor: theme.parts.compute,
            backgroundColor: withAlpha(theme.parts.compute, 0.18),
          },
        ],
      },
      options: {
        interaction: { mode: "nearest", axis: "x", intersect: false },
        scales: {
          x: { ...axis(theme, formatDuration), type: "linear" },
          y: { ...axis(theme, (units) => formatBytes(units * unitBytes)), beginAtZero: true },
        },
        plugins: {
          tooltip: {
            ...tooltipColours(theme),
            displayColors: false,
            callbacks: {
              title: ([item]) =>
                `${formatBytes((item?.parsed.y ?? 0) * unitBytes)} at ${formatDuration(item?.parsed.x ?? null)}`,
              label: ({ dataIndex }) => abbreviate(String(samples[dataIndex]?.op ?? ""), 70),
            },
          },
        },
      },
    },
  }));
}
