/** What lies over the events: marks, the selection and its flows. */

import type { EventSummary, TimeRange } from "../../engine/types.js";
import { clamp, rangeOf } from "../state/viewport.js";
import { formatDuration } from "../ui/format.js";
import { withAlpha } from "../ui/theme.js";
import { RULER_HEIGHT } from "./layout.js";
import type { Scene, Sweep } from "./scene.js";

const MAX_ARROWS = 200;

/** Two upright lines, and the time between them on the ruler. */
function paintSpan(
  { surface, frame, ticks, theme }: Scene,
  range: TimeRange,
  colour: string,
): void {
  if (range.endMs < frame.startMs || range.startMs > frame.endMs) return;
  const [left, right] = [frame.nearX(range.startMs), frame.nearX(range.endMs)];
  surface.fill(colour, left, 0, 1, frame.height);
  surface.fill(colour, right, 0, 1, frame.height);
  surface.fill(colour, left, RULER_HEIGHT - 2, right - left, 2);

  const { context } = surface;
  const text = formatDuration(range.endMs - range.startMs);
  const width = context.measureText(text).width + 12;
  const x = clamp((left + right - width) / 2, 0, frame.width - width);
  // A tick's label must not peep out from behind.
  for (const { timeMs, label } of ticks.ticks) {
    const [from, length] = [frame.x(timeMs) + 2, context.measureText(label).width + 6];
    if (from < x + width && from + length > x) {
      surface.fill(theme.colours.background, from, 4, length, RULER_HEIGHT - 7);
    }
  }
  context.fillStyle = colour;
  context.beginPath();
  context.roundRect(x, 4, width, RULER_HEIGHT - 8, 4);
  context.fill();
  context.fillStyle = theme.colours.background;
  context.fillText(text, x + 6, RULER_HEIGHT / 2 + 0.5);
}

function paintRange(scene: Scene, range: Sweep): void {
  const { surface, frame, theme } = scene;
  const [left, right] = [frame.nearX(range.startMs), frame.nearX(range.endMs)];
  const tint = withAlpha(theme.colours.accent, 0.1);
  if (!range.tracks) surface.fill(tint, left, RULER_HEIGHT, right - left, frame.height);
  for (const pane of frame.panes) {
    for (const { lane, top } of pane.lanes) {
      if (lane.kind === "group" || !range.tracks?.includes(lane.track.id)) continue;
      const from = Math.max(top, pane.top);
      surface.fill(
        tint,
        left,
        from,
        right - left,
        Math.max(0, Math.min(top + lane.height, pane.bottom) - from),
      );
    }
  }
  paintSpan(scene, range, theme.colours.accent);
}

function outline({ surface, frame }: Scene, event: EventSummary, colour: string): void {
  const { startMs, endMs } = rangeOf(event);
  const left = Math.floor(frame.nearX(startMs));
  const width = Math.max(3, Math.floor(frame.nearX(endMs)) - left);
  for (const pane of frame.panes) {
    const row = pane.rows.find(
      ({ track, row: index }) => track.id === event.track && index === event.row,
    );
    if (!row) continue;
    surface.clipped(pane.top, pane.bottom, () => {
      surface.context.strokeStyle = colour;
      surface.context.lineWidth = 2;
      surface.context.strokeRect(width === 3 ? left - 1 : left, row.top, width, row.height - 1);
    });
  }
}

function paintArrow({ surface, frame, theme }: Scene, from: EventSummary, to: EventSummary): void {
  const [fromY, toY] = [frame.rowMiddle(from.track, from.row), frame.rowMiddle(to.track, to.row)];
  if (fromY === null || toY === null) return;
  const reach = (ms: number): number => clamp(frame.x(ms), -frame.width, 2 * frame.width);
  const fromX = reach(clamp(to.startMs, from.startMs, from.startMs + from.durationMs));
  const toX = reach(to.startMs);
  const bend = clamp(Math.abs(toX - fromX) / 2, 28, 120);
  const { context } = surface;
  context.strokeStyle = theme.colours.text;
  context.fillStyle = theme.colours.text;
  context.lineWidth = 1.25;
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.bezierCurveTo(fromX + bend, fromY, toX - bend, toY, toX - 5, toY);
  context.stroke();
  context.beginPath();
  context.arc(fromX, fromY, 2.5, 0, 2 * Math.PI);
  context.moveTo(toX, toY);
  context.lineTo(toX - 7, toY - 4);
  context.lineTo(toX - 7, toY + 4);
  context.fill();
}

export function paintOverlays(scene: Scene): void {
  const { marks, selection, countedRange, links } = scene.workspace;
  const { colours } = scene.theme;
  for (const mark of marks) paintSpan(scene, mark, mark.kept ? colours.success : colours.warning);
  const range = scene.sweep ?? countedRange;
  if (range) paintRange(scene, range);
  if (selection?.kind !== "event") return;
  for (const { direction, event } of links?.flows.slice(0, MAX_ARROWS) ?? []) {
    outline(scene, event, colours.accent);
    if (direction === "out") paintArrow(scene, selection.event, event);
    else paintArrow(scene, event, selection.event);
  }
  outline(scene, selection.event, colours.text);
}
