/**
 * Paints rows of slices. Tens of thousands of `fillRect` calls do not fit in a frame, so each row is
 * written as one line of pixels and then stretched to its height: the cost is the row's width alone.
 */

import type { DisplayNames } from "../state/display-names.js";
import type { Surface } from "../ui/surface.js";
import { type Theme, withAlpha } from "../ui/theme.js";
import type { Frame, PlacedRow } from "./frame.js";
import { firstWhere } from "./layout.js";
import type { Scene } from "./scene.js";
import { SliceColours } from "./slice-colours.js";
import type { RowData } from "./view-cache.js";

const MIN_LABEL_WIDTH = 26;
const MIN_LABEL_HEIGHT = 11;
const LABEL_PADDING = 4;
const OPAQUE = 0xff << 24;
/** The opacity, out of 255, of a bucket that is hardly busy. */
const IDLE_ALPHA = 140;
/** An instant gets a marker where it has this much room. */
const INSTANT_ROOM = 8;

interface Label {
  text: string;
  x: number;
  y: number;
  width: number;
}

/** The items of a row that may show in a frame. */
export function visibleItems(
  timesMs: Float64Array,
  data: RowData,
  frame: Frame,
): { first: number; end: number } {
  const after = (ms: number): number =>
    firstWhere(data.first, data.end, (i) => (timesMs[i] ?? 0) > ms);
  return {
    first: Math.max(data.first, after(frame.startMs) - 1),
    end: after(frame.endMs + data.view.bucketMs),
  };
}

export class SlicePainter {
  readonly #lines = new OffscreenCanvas(1, 1);
  #image = new ImageData(1, 1);
  #pixels = new Int32Array(this.#image.data.buffer);
  #colours: SliceColours | undefined;
  #labels: Label[] = [];
  #instants: { x: number; y: number }[] = [];

  paint({ surface, frame, cache, theme, workspace }: Scene): void {
    const searchText = workspace.search.query;
    if (this.#colours?.theme !== theme || this.#colours.searchText !== searchText) {
      this.#colours = new SliceColours(theme, searchText);
    }
    const colours = this.#colours;
    for (const pane of frame.panes) {
      const rows = pane.rows.filter((row) => row.track.kind !== "counter");
      if (rows.length === 0) continue;
      this.#clear(surface.canvas.width, rows.length);
      rows.forEach((row, line) => {
        const data = cache.row(row);
        if (data) this.#writeLine(line, row, data, frame, colours);
      });
      // A canvas in memory takes the pixels without a trip to the GPU.
      this.#lines.getContext("2d", { willReadFrequently: true })?.putImageData(this.#image, 0, 0);
      surface.clipped(pane.top, pane.bottom, () =>
        this.#stretch(surface, rows, theme, workspace.names),
      );
    }
  }

  #clear(width: number, lines: number): void {
    this.#labels = [];
    this.#instants = [];
    if (this.#image.width === width && this.#image.height >= lines) {
      this.#pixels.fill(0);
      return;
    }
    this.#image = new ImageData(width, lines + 8);
    this.#pixels = new Int32Array(this.#image.data.buffer);
    this.#lines.width = width;
    this.#lines.height = this.#image.height;
  }

  #writeLine(
    line: number,
    row: PlacedRow,
    data: RowData,
    frame: Frame,
    colours: SliceColours,
  ): void {
    const { slices, names, bucketMs } = data.view;
    const { startMs, durationMs, name, count, busy } = slices;
    const pixels = this.#pixels;
    const width = this.#image.width;
    const base = line * width;
    const density = width / frame.width;
    const scale = frame.pixelsPerMs * density;
    const bucketWidth = bucketMs * scale;
    const edgeX = (data.edgeMs - frame.startMs) * scale;
    const thinnest = Math.round(density);
    const y = row.top + row.height / 2;
    const { first, end } = visibleItems(startMs, data, frame);
    let previousRight = -Infinity;

    for (let i = first; i < end; i++) {
      const left = ((startMs[i] ?? 0) - frame.startMs) * scale;
      const length = (durationMs[i] ?? 0) * scale;
      const colour = colours.pixel(names, name[i] ?? 0);
      const merged = (count[i] ?? 1) > 1;
      if (merged || length < thinnest) {
        // What is too small to draw shades its bucket: the busier, the stronger.
        const from = merged ? edgeX + Math.floor((left - edgeX) / bucketWidth) * bucketWidth : left;
        const to = from + (merged ? Math.max(bucketWidth, thinnest) : thinnest);
        const share = merged ? Math.min(1, busy[i] ?? 0) : 0.5 + length / (2 * thinnest);
        const shade = colours.thin(colour) | ((IDLE_ALPHA + (255 - IDLE_ALPHA) * share) << 24);
        const stop = Math.min(width, Math.floor(to));
        for (let x = Math.max(0, Math.floor(from)); x < stop; x++) pixels[base + x] = shade;
      }
      if (length >= (merged ? bucketWidth : thinnest)) {
        // A wide slice gives up its last pixel, to stand apart from the next.
        const from = Math.max(0, Math.floor(left));
        const stop = Math.min(width, Math.floor(left + length) - (length > 4 * thinnest ? 1 : 0));
        for (let x = from; x < stop; x++) pixels[base + x] = colour | OPAQUE;
        if (stop - from >= MIN_LABEL_WIDTH * density && row.height >= MIN_LABEL_HEIGHT) {
          const room = (stop - from) / density - 1.5 * LABEL_PADDING;
          this.#labels.push({
            text: names[name[i] ?? 0] ?? "",
            x: from / density + LABEL_PADDING,
            y,
            width: room,
          });
        }
      } else if (length === 0 && left - previousRight > INSTANT_ROOM * density) {
        this.#instants.push({ x: left / density, y });
      }
      previousRight = left + length;
    }
  }

  #stretch(surface: Surface, rows: readonly PlacedRow[], theme: Theme, names: DisplayNames): void {
    const { context, density } = surface;
    const { width } = this.#image;
    context.imageSmoothingEnabled = false;
    rows.forEach(({ top, height }, line) => {
      const y = Math.round(top * density) / density;
      const tall = Math.round((height - 1) * density) / density;
      context.drawImage(this.#lines, 0, line, width, 1, 0, y, width / density, tall);
    });
    context.fillStyle = withAlpha(theme.colours.muted, 0.65);
    context.beginPath();
    for (const { x, y } of this.#instants) {
      const tip = Math.floor(x) + 0.5;
      context.moveTo(tip - 3, y - 9);
      context.lineTo(tip + 3, y - 9);
      context.lineTo(tip, y - 4);
    }
    context.fill();
    context.fillStyle = theme.colours.text;
    for (const { text, x, y, width: room } of this.#labels)
      surface.label(names.short(text), x, y, room);
  }
}
