import { FONT_FAMILY } from "./theme.js";

const ELLIPSIS = "…";
/** What a name loses first: the namespace of `aten::conv2d`, or the folders of `torch/nn/module.py(12): call`. */
const DULL_PREFIX = /^\w{1,16}::(?=\w+$)|^\S{0,300}\/(?=[\w.-]{1,80}\.py\()/;

/** A canvas that keeps the size and density of its box, and repaints at most once a frame. */
export class Surface {
  readonly context: CanvasRenderingContext2D;
  /** In CSS pixels, as is all that is drawn. */
  width = 0;
  height = 0;
  density = 1;

  readonly #paint: () => void;
  readonly #observer: ResizeObserver;
  readonly #characterWidths = new Map<number, number>();
  #frame = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    paint: () => void,
  ) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("This browser gave no 2D canvas to draw on.");
    this.context = context;
    this.#paint = paint;
    this.#observer = new ResizeObserver((entries) => {
      const box = entries.at(-1)?.contentRect;
      this.width = box?.width ?? 0;
      this.height = box?.height ?? 0;
      this.invalidate();
    });
    try {
      // This box also changes when the window moves to a screen of another density.
      this.#observer.observe(canvas, { box: "device-pixel-content-box" });
    } catch {
      this.#observer.observe(canvas);
    }
  }

  invalidate(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.width >= 1 && this.height >= 1) this.#repaint();
    });
  }

  dispose(): void {
    this.#observer.disconnect();
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.width = 0;
    // The pixels would otherwise stay until the next garbage collection.
    this.canvas.width = 0;
  }

  /** Where a pointer is on the canvas. */
  locate(event: MouseEvent): { x: number; y: number } {
    const box = this.canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** Fills a rectangle whose edges lie on device pixels, so that it is sharp at any density. */
  fill(colour: string, x: number, y: number, width: number, height: number): void {
    const snap = (value: number): number => Math.round(value * this.density) / this.density;
    this.context.fillStyle = colour;
    this.context.fillRect(snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y));
  }

  /** Draws only between two heights. */
  clipped(top: number, bottom: number, draw: () => void): void {
    this.context.save();
    this.context.beginPath();
    this.context.rect(0, top, this.width, bottom - top);
    this.context.clip();
    draw();
    this.context.restore();
  }

  /** Writes as much of a text as fits, centred on `y`. A long one loses its middle, as names differ at both ends. */
  label(text: string, x: number, y: number, width: number): void {
    let shown = text;
    const fitting = this.#countFitting(text, width, 1);
    const prefix = fitting < text.length && DULL_PREFIX.exec(text)?.[0];
    if (prefix) return this.label(text.slice(prefix.length), x, y, width);
    if (fitting < text.length) {
      const room = width - this.#characterWidth(ELLIPSIS.charCodeAt(0));
      const tailShare = fitting > 24 ? 0.3 : 0;
      const head = this.#countFitting(text, room * (1 - tailShare), 1);
      if (head < 2) return;
      shown =
        text.slice(0, head) +
        ELLIPSIS +
        text.slice(text.length - this.#countFitting(text, room * tailShare, -1));
    }
    this.context.fillText(shown, Math.round(x), y);
  }

  /** Whether `label` would write all of it. */
  fits(text: string, width: number): boolean {
    return this.#countFitting(text, width, 1) === text.length;
  }

  #countFitting(text: string, width: number, direction: 1 | -1): number {
    let count = 0;
    for (let used = 0; count < text.length; count++) {
      used += this.#characterWidth(
        text.charCodeAt(direction > 0 ? count : text.length - 1 - count),
      );
      if (used > width) break;
    }
    return count;
  }

  #characterWidth(code: number): number {
    let width = this.#characterWidths.get(code);
    if (width === undefined) {
      // The floor keeps a name of invisible characters from being walked to its end.
      width = Math.max(1, this.context.measureText(String.fromCharCode(code)).width);
      this.#characterWidths.set(code, width);
    }
    return width;
  }

  #repaint(): void {
    const { canvas, context } = this;
    this.density = devicePixelRatio;
    const width = Math.round(this.width * this.density);
    const height = Math.round(this.height * this.density);
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.font = `11px ${FONT_FAMILY}`;
    context.textBaseline = "middle";
    // No ligatures: some fonts would draw the x of 128x128 as a times sign.
    context.textRendering = "optimizeSpeed";
    this.#paint();
  }
}
