import { formatSample } from "../ui/format.js";
import { sliceColour, withAlpha } from "../ui/theme.js";
import type { PlacedRow } from "./frame.js";
import type { Scene } from "./scene.js";
import { visibleItems } from "./slice-painter.js";

function paintSeries({ surface, frame, cache, theme }: Scene, row: PlacedRow): void {
  const series = row.track.series[row.row];
  const data = cache.row(row);
  if (!series || !data) return;
  const { timeMs, min, max, last } = data.view.counters;
  const { context } = surface;
  const floor = Math.min(0, series.min);
  const scale = (row.height - 3) / (Math.max(0, series.max) - floor || 1);
  const y = (value = 0): number => row.top + row.height - 1.5 - (value - floor) * scale;
  const { first, end } = visibleItems(timeMs, data, frame);
  const colour = sliceColour(theme, row.track.name + series.name);
  const fill = withAlpha(colour, 0.45);

  // Upright rectangles rasterise far faster than a jagged path.
  const xAt = (i: number): number =>
    i < data.end ? Math.floor(frame.nearX(timeMs[i] ?? 0)) : frame.width;
  context.fillStyle = fill;
  for (let i = first; i < end; i++)
    context.fillRect(xAt(i), y(0), xAt(i + 1) - xAt(i), y(last[i]) - y(0));
  context.fillStyle = colour;
  for (let i = first; i < end; i++) {
    // The stroke spans the bucket's extremes, so that a spike of one sample shows at any zoom.
    const before = last[Math.max(data.first, i - 1)] ?? 0;
    const top = y(Math.max(max[i] ?? 0, before));
    const length = xAt(i + 1) - xAt(i);
    context.fillRect(xAt(i), top - 0.75, 1, y(Math.min(min[i] ?? 0, before)) - top + 1.5);
    if (length > 1) context.fillRect(xAt(i), y(last[i]) - 0.75, length, 1.5);
  }

  const caption = `${row.track.series.length > 1 ? `${series.name} · ` : ""}max ${formatSample(series.max, series.name)}`;
  const width = Math.min(frame.width / 2, context.measureText(caption).width + 8);
  surface.fill(withAlpha(theme.colours.background, 0.8), 2, row.top, width, 14);
  context.fillStyle = theme.colours.muted;
  surface.label(caption, 6, row.top + 7.5, width);
}

export function paintCounters(scene: Scene): void {
  for (const pane of scene.frame.panes) {
    const rows = pane.rows.filter((row) => row.track.kind === "counter");
    if (rows.length > 0)
      scene.surface.clipped(pane.top, pane.bottom, () =>
        rows.forEach((row) => paintSeries(scene, row)),
      );
  }
}
