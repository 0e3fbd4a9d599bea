/** What lies around and behind the events: lanes, the ruler with its grid, and the steps. */

import type { Step } from "../../engine/analysis-types.js";
import { formatDuration } from "../ui/format.js";
import { withAlpha } from "../ui/theme.js";
import { firstWhere, RULER_HEIGHT, STEP_ROW_HEIGHT } from "./layout.js";
import type { Scene } from "./scene.js";

function paintLanes({ surface, frame, theme: { colours } }: Scene): void {
  for (const pane of frame.panes) {
    for (const { lane, top } of pane.lanes) {
      const from = Math.max(top, pane.top);
      const bottom = top + lane.height;
      if (bottom <= from) continue;
      if (lane.kind === "group")
        surface.fill(
          lane.process ? colours.surface : colours.tint,
          0,
          from,
          frame.width,
          bottom - from,
        );
      surface.fill(
        lane.kind === "group" ? colours.border : colours.grid,
        0,
        bottom - 1,
        frame.width,
        1,
      );
    }
  }
  surface.fill(colours.border, 0, frame.scrollOrigin - 1, frame.width, 1);
}

/** The time between two recordings of a host would otherwise read as idle. */
function paintUnrecorded({ surface, frame, workspace, theme: { colours } }: Scene): void {
  const { hosts } = workspace.trace.info;
  for (const pane of frame.panes) {
    for (const { lane, top } of pane.lanes) {
      const recordings = hosts[lane.host]?.recordings ?? [];
      const from = Math.max(top, pane.top);
      const height = top + lane.height - 1 - from;
      for (let i = 1; i < recordings.length && height > 0; i++) {
        const left = Math.max(0, frame.nearX(recordings[i - 1]?.endMs ?? 0));
        const width = frame.nearX(recordings[i]?.startMs ?? 0) - left;
        if (width < 1) continue;
        surface.fill(colours.hover, left, from, width, height);
        if (lane.kind !== "group" || from !== top) continue;
        surface.context.fillStyle = colours.muted;
        surface.label("Not recorded", left + 6, top + lane.height / 2, width - 8);
      }
    }
  }
}

function paintSteps(
  { surface, frame, theme: { colours } }: Scene,
  steps: readonly Step[],
  top: number,
): void {
  const after = (ms: number, from: number): number =>
    firstWhere(from, steps.length, (i) => (steps[i]?.startMs ?? 0) > ms);
  let index = Math.max(0, after(frame.startMs, 0) - 1);
  for (let step = steps[index]; step && step.startMs <= frame.endMs; step = steps[index]) {
    const left = Math.max(0, frame.nearX(step.startMs));
    const width = Math.min(frame.width, frame.nearX(step.startMs + step.durationMs)) - left;
    if (width >= 0) {
      const fill = withAlpha(colours.accent, index % 2 === 0 ? 0.2 : 0.3);
      surface.fill(
        fill,
        left,
        top + 2,
        Math.max(1, width > 4 ? width - 1 : width),
        STEP_ROW_HEIGHT - 5,
      );
    }
    if (width > 20) {
      const full = `${step.name} · ${formatDuration(step.durationMs)}`;
      const fitting = [full, step.name].find((text) => surface.fits(text, width - 8));
      surface.context.fillStyle = colours.text;
      surface.label(
        fitting ?? String(step.number ?? step.name),
        left + 4,
        top + STEP_ROW_HEIGHT / 2,
        width - 6,
      );
    }
    // Of steps thinner than a pixel, one stands for the rest.
    index = Math.max(index + 1, after(frame.timeAt(left + 1), index) - 1);
  }
}

export function paintBackdrop(scene: Scene): void {
  const { surface, frame, workspace } = scene;
  const { colours } = scene.theme;
  surface.fill(colours.background, 0, 0, frame.width, frame.height);
  for (const { timeMs, label } of scene.ticks.ticks) {
    const x = frame.x(timeMs);
    surface.fill(colours.grid, x, RULER_HEIGHT, 1, frame.height);
    surface.fill(colours.border, x, 6, 1, RULER_HEIGHT - 6);
    surface.context.fillStyle = colours.muted;
    surface.context.fillText(label, Math.round(x) + 5, RULER_HEIGHT / 2 + 1);
  }
  surface.fill(colours.border, 0, RULER_HEIGHT - 1, frame.width, 1);
  paintLanes(scene);
  paintUnrecorded(scene);
  frame.stepHosts.forEach((host, i) =>
    paintSteps(scene, workspace.steps.get(host) ?? [], RULER_HEIGHT + i * STEP_ROW_HEIGHT),
  );
}
