import Pbf from "pbf";

/** A protobuf message read by field number. In stored results, fixed-width fields are all floats. */
export class Message {
  readonly #fields = new Map<number, (number | Uint8Array)[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new Pbf(bytes);
    const readByWireType: Record<number, () => number | Uint8Array> = {
      0: () => reader.readVarint(true),
      1: () => reader.readDouble(),
      // Copied, since Pbf reads floats as if its bytes began where their buffer does.
      2: () => reader.readBytes().slice(),
      5: () => reader.readFloat(),
    };
    reader.readFields((field) => {
      const value = readByWireType[reader.type]?.();
      if (value === undefined) throw new Error("It is not a protobuf message.");
      if (!this.#fields.has(field)) this.#fields.set(field, []);
      this.#fields.get(field)!.push(value);
    }, null);
    if (reader.pos > bytes.length) throw new Error("It is cut short.");
  }

  /** The spread of a single step is stored as NaN, and reads as 0. */
  number(field: number): number {
    const value = this.#fields.get(field)?.at(-1);
    return typeof value === "number" && Number.isFinite(value) ? value : 0;
  }

  packedNumbers(field: number): number[] {
    const reader = new Pbf(this.#chunks(field).at(-1) ?? new Uint8Array());
    const numbers = [];
    while (reader.pos < reader.length) numbers.push(reader.readVarint());
    return numbers;
  }

  text(field: number): string {
    return this.texts(field).at(-1) ?? "";
  }

  texts(field: number): string[] {
    return this.#chunks(field).map((bytes) => new TextDecoder().decode(bytes));
  }

  message(field: number): Message {
    return this.messages(field).at(-1) ?? new Message();
  }

  messages(field: number): Message[] {
    return this.#chunks(field).map((bytes) => new Message(bytes));
  }

  /** The content of this message, if it is a `google.protobuf.Any`. */
  unpack(): Message {
    return this.message(2);
  }

  #chunks(field: number): Uint8Array[] {
    return (this.#fields.get(field) ?? []).filter((value) => typeof value !== "number");
  }
}
