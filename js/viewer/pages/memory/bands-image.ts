/** One answer of the engine as a picture, which the chart stretches until the next answer comes. */

import type { MemoryChart } from "../../../engine/memory-types.js";
import type { TimeRange } from "../../../engine/types.js";

/** Neighbouring blocks of one role differ by this much in brightness. */
const SHADES = [1, 0.88, 1.08, 0.94];
const BYTES_PER_PIXEL = 4;

function pixelOf(colour: string, shade = 1): number {
  const channel = (at: number): number =>
    Math.min(255, parseInt(colour.slice(at, at + 2), 16) * shade);
  return (0xff000000 | (channel(5) << 16) | (channel(3) << 8) | channel(1)) >>> 0;
}

export class BandsImage {
  readonly canvas: OffscreenCanvas;
  /** What its top stands for. */
  readonly topBytes: number;
  /** For each pixel, the index of its band plus one. */
  readonly #bands: Uint16Array;

  /** `colours` has one for each role. The first also stands for memory of no known block. */
  constructor(
    readonly chart: MemoryChart,
    readonly range: TimeRange,
    height: number,
    colours: readonly string[],
    reservedColour: string,
  ) {
    const { usedBytes, reservedBytes, roleBytes, bands } = chart;
    const width = usedBytes.length;
    const mostUsed = Math.max(1, ...usedBytes);
    const mostReserved = Math.max(mostUsed, ...reservedBytes);
    // An allocator that takes the whole device at its start would flatten everything else.
    this.topBytes = 1.04 * (mostReserved > 3 * mostUsed ? 1.2 * mostUsed : mostReserved);
    this.#bands = new Uint16Array(width * height);
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer, 0, image.data.length / BYTES_PER_PIXEL);
    const rowOf = (bytes: number): number =>
      Math.max(0, Math.min(height, height - Math.round((bytes / this.topBytes) * height)));
    const fill = (
      column: number,
      fromBytes: number,
      toBytes: number,
      pixel: number,
      band = 0,
    ): void => {
      for (let row = rowOf(toBytes), end = rowOf(fromBytes); row < end; row++) {
        pixels[row * width + column] = pixel;
        this.#bands[row * width + column] = band;
      }
    };

    const plain = colours.map((colour) => pixelOf(colour));
    const reserved = pixelOf(reservedColour);
    // For each role and column, where its next band starts.
    const floors = new Float64Array(roleBytes.length);
    for (const [column, used] of usedBytes.entries()) {
      fill(column, used, reservedBytes[column] ?? 0, reserved);
      let top = used;
      for (let role = colours.length - 1; role >= 0; role--) {
        const floor = Math.max(0, top - roleBytes[role * width + column]!);
        fill(column, role === 0 ? 0 : floor, top, plain[role]!);
        top = floors[role * width + column] = floor;
      }
    }
    for (const [band, role] of bands.role.entries()) {
      const pixel = pixelOf(colours[role]!, SHADES[bands.block[band]! % SHADES.length]);
      for (let column = bands.firstColumn[band]!; column < bands.endColumn[band]!; column++) {
        const floor = floors[role * width + column]!;
        fill(
          column,
          floor,
          (floors[role * width + column] = floor + bands.bytes[band]!),
          pixel,
          band + 1,
        );
      }
    }
    this.canvas = new OffscreenCanvas(width, height);
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  /** -1 outside it. */
  columnAt(place: number): number {
    const { startMs, endMs } = this.range;
    const column = Math.floor(((place - startMs) / (endMs - startMs)) * this.canvas.width);
    return column < this.canvas.width ? Math.max(-1, column) : -1;
  }

  /** `depth` is a share of the height, from the top. */
  blockAt(column: number, depth: number): number | undefined {
    const { width, height } = this.canvas;
    return this.chart.bands.block[
      (this.#bands[Math.floor(depth * height) * width + column] ?? 0) - 1
    ];
  }
}
