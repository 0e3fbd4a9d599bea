import { css, html, type TemplateResult } from "lit";
import { clamp, rangeBetween } from "../state/viewport.js";
import { CanvasComponent } from "../ui/canvas-component.js";
import { define } from "../ui/component.js";
import { formatCount, formatDuration } from "../ui/format.js";
import type { Surface } from "../ui/surface.js";
import { withAlpha } from "../ui/theme.js";
import { applyWheel } from "./pointer.js";

/** How near a press must be to an edge of the window to take hold of it. */
const GRIP_PIXELS = 5;

const styles = css`
  tracelane-overview-strip {
    display: flex;
    flex: none;
    height: 40px;
    border-bottom: 1px solid var(--border);
    overflow: hidden scroll;
    scrollbar-color: transparent transparent;
    & .totals {
      display: flex;
      flex: none;
      flex-direction: column;
      justify-content: center;
      width: var(--gutter);
      padding: 0 10px;
      border-right: 1px solid var(--border);
      font-size: 12px;
      line-height: 1.3;
    }
    & .strip {
      position: relative;
      flex: 1;
    }
    & canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      cursor: ew-resize;
      touch-action: none;
    }
  }
`;

/** The whole trace in one strip: how busy it is, where the search hits are, and which part is on screen. */
class OverviewStrip extends CanvasComponent {
  static override sheets = [styles];

  protected override render(): TemplateResult {
    const { durationMs, events } = this.workspace.trace.info;
    return html`<div class="totals">
        <span class="clip">${formatDuration(durationMs)}</span>
        <span class="clip muted">${formatCount(events, "event")}</span>
      </div>
      <div class="strip">
        <canvas role="img" aria-label="Activity over the whole trace"></canvas>
      </div>`;
  }

  protected override attach(surface: Surface, signal: AbortSignal): void {
    const { viewport } = this.workspace;
    this.followViewport(surface, signal);
    surface.canvas.addEventListener("pointerdown", (event) => this.#drag(surface, event), {
      signal,
    });
    surface.canvas.addEventListener("dblclick", () => viewport.showAll(), { signal });
    const wheel = (event: WheelEvent): void =>
      applyWheel(event, viewport, surface.width, 0.5, true);
    surface.canvas.addEventListener("wheel", wheel, { signal, passive: false });
  }

  protected override paint(surface: Surface): void {
    const { width, height } = surface;
    const { colours } = this.theme;
    const { viewport, activity, search, selectedRange } = this.workspace;
    const x = (ms: number): number => this.#shareOf(ms) * width;
    const bars = (values: readonly number[], colour: string, least: number, most: number): void => {
      const peak = Math.max(...values);
      const left = x(0);
      const step = (x(this.workspace.trace.info.durationMs) - left) / values.length;
      values.forEach((value, i) => {
        const tall = least + ((most - least) * value) / peak;
        if (value > 0)
          surface.fill(colour, left + i * step, height - tall, Math.max(1, step), tall);
      });
    };
    surface.fill(colours.background, 0, 0, width, height);
    bars(activity, withAlpha(colours.accent, 0.48), 1, height - 6);
    bars(search.density, colours.highlight, 8, height / 2);
    if (selectedRange)
      surface.fill(
        colours.text,
        x(selectedRange.startMs),
        0,
        Math.max(2, x(selectedRange.endMs) - x(selectedRange.startMs)),
        3,
      );
    if (viewport.showsAll) return;

    const left = Math.min(x(viewport.startMs), width - 2);
    const right = Math.max(x(viewport.endMs), left + 2);
    const veil = withAlpha(colours.surface, 0.62);
    surface.fill(veil, 0, 0, left, height);
    surface.fill(veil, right, 0, width - right, height);
    for (const edge of [left, right - 1]) {
      surface.fill(colours.accent, edge, 0, 1, height);
      surface.fill(colours.accent, edge - 1, height / 2 - 7, 3, 14);
    }
    for (const y of [0, height - 1]) surface.fill(colours.accent, left, y, right - left, 1);
  }

  #shareOf(ms: number): number {
    const { bounds } = this.workspace.viewport;
    return (ms - bounds.startMs) / (bounds.endMs - bounds.startMs);
  }

  /** A drag moves the window, or one of its edges, or sweeps out a new one. A click centres it. */
  #drag(surface: Surface, down: PointerEvent): void {
    const { viewport } = this.workspace;
    const { canvas, width } = surface;
    const { bounds, startMs, endMs, showsAll } = viewport;
    const msPerPixel = (bounds.endMs - bounds.startMs) / width;
    const timeAt = (event: PointerEvent): number =>
      bounds.startMs + clamp(surface.locate(event).x, 0, width) * msPerPixel;
    const pressedMs = timeAt(down);
    const gripMs = GRIP_PIXELS * msPerPixel;
    const holdsWindow = !showsAll && pressedMs > startMs - gripMs && pressedMs < endMs + gripMs;
    const holds = (edgeMs: number): boolean =>
      holdsWindow && endMs - startMs > 4 * gripMs && Math.abs(pressedMs - edgeMs) < gripMs;
    let moved = false;
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      const ms = timeAt(event);
      moved ||= Math.abs(ms - pressedMs) > gripMs / 2;
      if (!moved) return;
      if (holds(startMs)) viewport.show(rangeBetween(ms, endMs));
      else if (holds(endMs)) viewport.show(rangeBetween(startMs, ms));
      else if (holdsWindow) viewport.centre((startMs + endMs) / 2 + ms - pressedMs);
      else viewport.show(rangeBetween(pressedMs, ms));
    };
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = null;
      if (!moved) viewport.centre(pressedMs);
    };
  }
}

define("tracelane-overview-strip", OverviewStrip);
