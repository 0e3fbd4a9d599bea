import { Observable } from "./observable.js";

/** A track, and how far its top is below that of the scrolled area. */
export interface ScrollAnchor {
  track: number;
  offsetPixels: number;
}

/** Where the tracks are scrolled to. It goes by a track, so that it holds when others come and go. */
export class ScrollPosition extends Observable {
  /** `null` at the very top. */
  anchor: ScrollAnchor | null = null;
  /** The timeline has yet to go to `anchor`. It clears this. */
  isPending = false;
  /** A row that the timeline is to bring on screen after that. It clears this too. */
  wantedRow: { track: number; row: number } | null = null;

  moveTo(anchor: ScrollAnchor | null): void {
    this.anchor = anchor;
    this.isPending = true;
  }

  /** The timeline says where it is. */
  report(anchor: ScrollAnchor | null): void {
    const isKnown =
      anchor?.track === this.anchor?.track && anchor?.offsetPixels === this.anchor?.offsetPixels;
    if (this.isPending || isKnown) return;
    this.anchor = anchor;
    this.notify();
  }
}
