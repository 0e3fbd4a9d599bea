import type { Surface } from "../ui/surface.js";

/** Fills rectangles from left to right. Neighbours on the same rows of pixels take one call. */
export class Bars {
  #left = 0;
  #right = 0;
  /** These two are in device pixels. */
  #top = 0;
  #bottom = 0;

  constructor(private readonly surface: Surface) {}

  add(left: number, right: number, fromY: number, toY: number): void {
    if (right <= left) return;
    const { density } = this.surface;
    const top = Math.round(Math.min(fromY, toY) * density);
    const bottom = Math.round(Math.max(fromY, toY) * density);
    if (left > this.#right || top !== this.#top || bottom !== this.#bottom) {
      this.flush();
      this.#left = left;
      this.#top = top;
      this.#bottom = bottom;
    }
    this.#right = right;
  }

  /** Fills the last one. The colour must not change before this. */
  flush(): void {
    const { context, density } = this.surface;
    const [width, height] = [this.#right - this.#left, this.#bottom - this.#top];
    if (height > 0) context.fillRect(this.#left, this.#top / density, width, height / density);
    this.#top = this.#bottom = NaN;
  }
}
