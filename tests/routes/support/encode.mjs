import Pbf from "pbf";

/** Protobuf from `{field: value}`. Numbers are doubles, BigInts varints, and arrays repeat. */
export function encode(fields) {
  const out = new Pbf();
  for (const [key, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (typeof value === "number") out.writeDoubleField(+key, value);
      else if (typeof value === "bigint") out.writeVarintField(+key, Number(value));
      else if (typeof value === "string") out.writeStringField(+key, value);
      else out.writeBytesField(+key, value instanceof Uint8Array ? value : encode(value));
    }
  }
  return out.finish();
}
