import { colourIndex, type Theme } from "../ui/theme.js";

/** `#rrggbb` as the low three bytes of an RGBA pixel. */
function toPixel(colour: string): number {
  const rgb = Number.parseInt(colour.slice(1), 16);
  return ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >>> 16);
}

const NOT_YET = -1;

/** A pixel an eighth of the way to another. */
function towards(pixel: number, other: number): number {
  return pixel - ((pixel >> 3) & 0x1f1f1f) + ((other >> 3) & 0x1f1f1f);
}

/** The colour of each name of a trace, worked out once. During a search, names that do not match turn grey. */
export class SliceColours {
  readonly #palette: number[];
  readonly #grey: number;
  readonly #text: number;
  readonly #needle: string;
  #byName = new Int32Array(0);

  constructor(
    readonly theme: Theme,
    readonly searchText: string,
  ) {
    this.#palette = theme.slices.map(toPixel);
    this.#grey = toPixel(theme.colours.border);
    this.#text = toPixel(theme.colours.text);
    this.#needle = searchText.toLowerCase();
  }

  pixel(names: readonly string[], name: number): number {
    const known = this.#byName[name] ?? NOT_YET;
    return known === NOT_YET ? this.#learn(names[name] ?? "", name) : known;
  }

  /** A hairline needs more contrast than a block does to look the same colour. */
  thin(pixel: number): number {
    return pixel === this.#grey ? pixel : towards(pixel, this.#text);
  }

  #learn(text: string, name: number): number {
    if (name >= this.#byName.length) {
      const grown = new Int32Array(2 * name + 1024).fill(NOT_YET);
      grown.set(this.#byName);
      this.#byName = grown;
    }
    const matches = this.#needle === "" || text.toLowerCase().includes(this.#needle);
    const pixel = matches ? (this.#palette[colourIndex(text)] ?? 0) : this.#grey;
    this.#byName[name] = pixel;
    return pixel;
  }
}
