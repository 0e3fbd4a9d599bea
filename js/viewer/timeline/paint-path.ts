/** Dims all that is not on the critical path, and underlines what is. */

import type { Stretch } from "../state/critical-path.js";
import { withAlpha } from "../ui/theme.js";
import type { Frame, PlacedRow } from "./frame.js";
import type { Scene } from "./scene.js";

const DIMMING = 0.78;

interface Span {
  left: number;
  right: number;
}

/** The pixels of the stretches that pass, joined where they touch. */
function spansOf(
  frame: Frame,
  stretches: readonly Stretch[],
  passes: (row: number) => boolean,
): Span[] {
  const spans: Span[] = [];
  for (const { startMs, durationMs, row } of stretches) {
    if (startMs > frame.endMs) break;
    if (startMs + durationMs < frame.startMs || !passes(row ?? 0)) continue;
    const left = Math.floor(frame.nearX(startMs));
    const right = Math.max(left + 1, Math.round(frame.nearX(startMs + durationMs)));
    const last = spans.at(-1);
    if (last && left <= last.right) last.right = Math.max(last.right, right);
    else spans.push({ left, right });
  }
  return spans;
}

/** What lies around an event of the path stays bright with it. */
function paintRow(
  { surface, frame, theme, workspace }: Scene,
  { track, row, top, height }: PlacedRow,
): void {
  if (track.kind === "counter") return;
  const stretches = workspace.shownPath.stretches.get(track.id) ?? [];
  const veil = withAlpha(theme.colours.background, DIMMING);
  let from = 0;
  for (const { left, right } of spansOf(frame, stretches, (own) => own >= row)) {
    if (left > from) surface.fill(veil, from, top, left - from, height);
    from = Math.max(from, right);
  }
  surface.fill(veil, from, top, frame.width - from, height);
  for (const { left, right } of spansOf(frame, stretches, (own) => own === row))
    surface.fill(theme.colours.danger, left, top + height - 3, right - left, 2);
}

export function paintPath(scene: Scene): void {
  if (!scene.workspace.shownPath.path) return;
  for (const pane of scene.frame.panes) {
    scene.surface.clipped(pane.top, pane.bottom, () => {
      for (const row of pane.rows) paintRow(scene, row);
    });
  }
}
