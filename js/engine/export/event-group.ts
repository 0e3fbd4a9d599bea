/**
 * Reads a piece from core/export/event_table.cc. It holds a head of four words, the rows, the lists
 * that the rows refer to as JSON, and the distinct arguments, each after its length.
 */

const HEAD_BYTES = 16;
const ROW_WORDS = 14;

/** Where each field is among a row's 32-bit words. The first three take two, the low one first. */
const WORD_OF = {
  startPs: 0,
  durationPs: 2,
  selfPs: 4,
  id: 6,
  parent: 7,
  launch: 8,
  depth: 9,
  type: 10,
  step: 11,
  owner: 12,
  args: 13,
} as const;

export type Field = keyof typeof WORD_OF;

/** In place of an id. */
export const NO_EVENT = -1;

type Lists = [
  /** In the rows' order. The origin is the trace's, by the host's own clock, if its file says. */
  tracks: [id: number, rows: number, originUnixNs?: string][],
  types: [name: string, category: string][],
  /** An empty one stands for no step. */
  steps: [name?: string, kind?: string, number?: string][],
  owners: [op: string, module: string][],
];

export class EventGroup {
  readonly rows: number;
  readonly tracks: Lists[0];
  readonly types: Lists[1];
  readonly steps: Lists[2];
  readonly owners: Lists[3];
  readonly args: { count: number; bytes: Uint8Array };
  readonly #words: Int32Array;

  constructor(piece: Uint8Array) {
    const { buffer, byteOffset } = piece.byteOffset % 4 === 0 ? piece : new Uint8Array(piece);
    const [rows = 0, listBytes = 0, count = 0] = new Uint32Array(buffer, byteOffset, 3);
    this.rows = rows;
    this.#words = new Int32Array(buffer, byteOffset + HEAD_BYTES, rows * ROW_WORDS);
    const rest = piece.subarray(HEAD_BYTES + this.#words.byteLength);
    const lists = JSON.parse(new TextDecoder().decode(rest.subarray(0, listBytes))) as Lists;
    [this.tracks, this.types, this.steps, this.owners] = lists;
    this.args = { count, bytes: rest.subarray(listBytes) };
  }

  /** One word of each row. */
  words(field: Field, part: "low" | "high" = "low"): Int32Array {
    const words = this.#words;
    const column = new Int32Array(this.rows);
    let at: number = WORD_OF[field] + (part === "high" ? 1 : 0);
    for (let row = 0; row < column.length; row++, at += ROW_WORDS) column[row] = words[at]!;
    return column;
  }

  /** Each row's place in `tracks`. */
  trackPlaces(): Int32Array {
    const places = new Int32Array(this.rows);
    let row = 0;
    this.tracks.forEach(([, rows], place) => places.fill(place, row, (row += rows)));
    return places;
  }
}
