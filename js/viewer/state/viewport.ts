import type { TimeRange } from "../../engine/types.js";
import { Observable } from "./observable.js";

const NANOSECOND_MS = 1e-6;
/** The share of its own length that is left free on each side of something fitted to the view. */
const FIT_MARGIN = 0.15;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function rangeOf(item: { startMs: number; durationMs: number }): TimeRange {
  return { startMs: item.startMs, endMs: item.startMs + item.durationMs };
}

export function rangeBetween(aMs: number, bMs: number): TimeRange {
  return { startMs: Math.min(aMs, bMs), endMs: Math.max(aMs, bMs) };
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

  /** Pans, without zooming, only if the range is off screen. */
  include({ startMs, endMs }: TimeRange): void {
    if (endMs > this.startMs && startMs < this.endMs) return;
    this.centre(startMs + Math.min(endMs - startMs, this.spanMs * 0.8) / 2);
  }

  #allowedSpan(spanMs: number): number {
    // Hours into a trace, a double no longer tells the pixels of one nanosecond apart.
    const finestMs = Math.max(NANOSECOND_MS, this.bounds.endMs * Number.EPSILON * 1024);
    return clamp(spanMs, finestMs, Math.max(finestMs, this.bounds.endMs - this.bounds.startMs));
  }
}
