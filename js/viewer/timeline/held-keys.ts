import type { Viewport } from "../state/viewport.js";

/** By physical position, so that they work on any keyboard layout. */
const MOVES: Record<string, { zoom: number; pan: number }> = {
  KeyW: { zoom: 1, pan: 0 },
  KeyS: { zoom: -1, pan: 0 },
  KeyA: { zoom: 0, pan: -1 },
  KeyD: { zoom: 0, pan: 1 },
};
/** A tap moves as far as holding does in this time, and holding takes over after it. */
const TAP_MS = 110;
const ZOOM_PER_SECOND = 12;
const SCREENS_PER_SECOND = 0.9;

/** W, A, S and D: smooth while held, and faster the longer. */
export class HeldKeys {
  readonly #viewport: Viewport;
  readonly #anchor: () => number;
  readonly #pressedAtMs = new Map<string, number>();
  #frame = 0;

  constructor(viewport: Viewport, anchor: () => number, signal: AbortSignal) {
    this.#viewport = viewport;
    this.#anchor = anchor;
    const releaseAll = (): void => this.#pressedAtMs.clear();
    // On the window, since focus may have moved by the time a key is let go.
    addEventListener("keyup", (event) => this.#pressedAtMs.delete(event.code), {
      signal,
      capture: true,
    });
    addEventListener("blur", releaseAll, { signal });
    signal.addEventListener("abort", releaseAll);
  }

  /** Says whether the key is one of the four. */
  press(event: KeyboardEvent): boolean {
    if (!(event.code in MOVES) || event.ctrlKey || event.metaKey || event.altKey) return false;
    if (this.#pressedAtMs.has(event.code)) return true;
    this.#pressedAtMs.set(event.code, performance.now());
    this.#move(event.code, TAP_MS);
    if (this.#frame === 0) this.#continue(performance.now());
    return true;
  }

  #continue(previousMs: number): void {
    this.#frame = requestAnimationFrame(() => {
      const nowMs = performance.now();
      for (const [code, pressedAtMs] of this.#pressedAtMs) {
        const heldMs = nowMs - pressedAtMs;
        if (heldMs > TAP_MS)
          this.#move(code, Math.min(50, nowMs - previousMs) * Math.min(2.5, 1 + heldMs / 1000));
      }
      this.#frame = 0;
      if (this.#pressedAtMs.size > 0) this.#continue(nowMs);
    });
  }

  #move(code: string, forMs: number): void {
    const { zoom = 0, pan = 0 } = MOVES[code] ?? {};
    if (zoom !== 0) this.#viewport.zoom(ZOOM_PER_SECOND ** ((zoom * forMs) / 1000), this.#anchor());
    else this.#viewport.pan((pan * SCREENS_PER_SECOND * forMs) / 1000);
  }
}
