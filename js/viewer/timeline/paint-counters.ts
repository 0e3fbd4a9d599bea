import { formatSample } from "../ui/format.js";
import { sliceColour, withAlpha } from "../ui/theme.js";
import { Bars } from "./bars.js";
import type { PlacedRow } from "./frame.js";
import type { Scene } from "./scene.js";
import { visibleItems } from "./slice-painter.js";

const HALF_STROKE = 0.75;
/** A bucket is one to two pixels wide. */
const DENSE_PIXELS = 2;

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
  const bars = new Bars(surface);
  const zero = y(0);
  context.fillStyle = fill;
  for (let i = first, left = xAt(i); i < end; i++) {
    const right = xAt(i + 1);
    bars.add(left, right, zero, y(last[i]));
    left = right;
  }
  bars.flush();
  context.fillStyle = colour;
  for (let i = first, left = xAt(i); i < end; i++) {
    const right = xAt(i + 1);
    // The stroke spans the bucket's extremes, so that a spike of one sample shows at any zoom.
    const before = last[Math.max(data.first, i - 1)] ?? 0;
    const top = y(Math.max(max[i] ?? 0, before)) - HALF_STROKE;
    const bottom = y(Math.min(min[i] ?? 0, before)) + HALF_STROKE;
    // Where the next stroke follows at once, a level line between the two would be a mere dot.
    const isDense = right - left <= DENSE_PIXELS && i + 1 < data.end;
    bars.add(left, isDense ? Math.max(right, left + 1) : left + 1, top, bottom);
    if (!isDense) bars.add(left + 1, right, y(last[i]) - HALF_STROKE, y(last[i]) + HALF_STROKE);
    left = right;
  }
  bars.flush();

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
