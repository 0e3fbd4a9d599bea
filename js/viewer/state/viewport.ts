import type { EventDetails, TimeRange } from "../../engine/types.js";
import { Observable } from "./observable.js";

const NANOSECOND_MS = 1e-6;
/** The share of its own length that is left free on each side of something fitted to the view. */
const FIT_MARGIN = 0.15;
/** The share of the width, at each side, in which an event is easily overlooked. */
const EDGE_SHARE = 0.02;
/** An event that takes less of the width has no room for its name. */
const READABLE_SHARE = 0.02;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function rangeOf(item: { startMs: number; durationMs: number }): TimeRange {
  return { startMs: item.startMs, endMs: item.startMs + item.durationMs };
}

export function rangeBetween(aMs: number, bMs: number): TimeRange {
  return { startMs: Math.min(aMs, bMs), endMs: Math.max(aMs, bMs) };
}

/** How much time to show around an instant, so that it stands apart from its neighbours. */
function surroundingsMs({ startMs, parent, previous, next }: EventDetails): number {
  const gapsMs = [previous, next].map((other) => Math.abs((other?.startMs ?? startMs) - startMs));
  const spansMs = [3 * (parent?.durationMs ?? 0), 40 * Math.max(...gapsMs)];
  return Math.min(...spansMs.filter((spanMs) => spanMs > 0));
}

/** The stretch of time on screen: at least a nanosecond, and within the bounds. */
export class Viewport extends Observable {
  startMs = 0;
  endMs = 1;
  bounds: TimeRange = { startMs: 0, endMs: 1 };

  get spanMs(): number {
    return this.endMs - this.startMs;
  }

  get range(): TimeRange {
    return { startMs: this.startMs, endMs: this.endMs };
  }

  get showsAll(): boolean {
    return this.spanMs >= (this.bounds.endMs - this.bounds.startMs) * (1 - 1e-9);
  }

  setBounds(bounds: TimeRange): void {
    const next = this.showsAll ? undefined : this.range;
    // A trace of one instant still needs a width to be drawn in.
    this.bounds =
      bounds.endMs > bounds.startMs
        ? bounds
        : { startMs: bounds.startMs, endMs: bounds.startMs + 1e-3 };
    this.show(next ?? this.bounds);
  }

  show({ startMs, endMs }: TimeRange): void {
    if (!Number.isFinite(startMs) || !Number.isFinite(endMs)) return;
    const spanMs = this.#allowedSpan(endMs - startMs);
    const centredMs = spanMs === endMs - startMs ? startMs : (startMs + endMs - spanMs) / 2;
    const nextStartMs = Math.max(
      Math.min(centredMs, this.bounds.endMs - spanMs),
      this.bounds.startMs,
    );
    if (nextStartMs === this.startMs && nextStartMs + spanMs === this.endMs) return;
    this.startMs = nextStartMs;
    this.endMs = nextStartMs + spanMs;
    this.notify();
  }

  showAll(): void {
    this.show(this.bounds);
  }

  /** A factor above 1 zooms in. The time at `anchor`, a share of the width, stays where it is. */
  zoom(factor: number, anchor = 0.5): void {
    const spanMs = this.#allowedSpan(this.spanMs / factor);
    const startMs = this.startMs + (this.spanMs - spanMs) * anchor;
    this.show({ startMs, endMs: startMs + spanMs });
  }

  pan(screens: number): void {
    const shiftMs = this.spanMs * screens;
    this.show({ startMs: this.startMs + shiftMs, endMs: this.endMs + shiftMs });
  }

  centre(timeMs: number): void {
    this.pan((timeMs - this.startMs) / this.spanMs - 0.5);
  }

  fit({ startMs, endMs }: TimeRange): void {
    const marginMs =
      endMs > startMs ? (endMs - startMs) * FIT_MARGIN : Math.min(this.spanMs / 2, 0.05);
    this.show({ startMs: startMs - marginMs, endMs: endMs + marginMs });
  }

  /** Pans, without zooming, only if too little of the range is on screen to be read. */
  include({ startMs, endMs }: TimeRange): void {
    const edgeMs = this.spanMs * EDGE_SHARE;
    const shownMs = Math.min(endMs, this.endMs - edgeMs) - Math.max(startMs, this.startMs + edgeMs);
    if (shownMs >= Math.min(endMs - startMs, this.spanMs / 4)) return;
    this.centre(startMs + Math.min(endMs - startMs, this.spanMs * 0.8) / 2);
  }

  /** Brings an event into view, and zooms if it could not be read otherwise. */
  focus(event: EventDetails): void {
    const { startMs, durationMs } = event;
    const share = durationMs / this.spanMs;
    if (durationMs === 0) {
      const wholeMs = this.bounds.endMs - this.bounds.startMs;
      const spanMs = Math.min(this.spanMs, wholeMs / 20, surroundingsMs(event));
      this.show({ startMs: startMs - spanMs / 2, endMs: startMs + spanMs / 2 });
    } else if (share < READABLE_SHARE || share > 1) {
      this.fit({ startMs: startMs - durationMs, endMs: startMs + 2 * durationMs });
    } else {
      this.include(rangeOf(event));
    }
  }

  #allowedSpan(spanMs: number): number {
    // Hours into a trace, a double no longer tells the pixels of one nanosecond apart.
    const finestMs = Math.max(NANOSECOND_MS, this.bounds.endMs * Number.EPSILON * 1024);
    return clamp(spanMs, finestMs, Math.max(finestMs, this.bounds.endMs - this.bounds.startMs));
  }
}
