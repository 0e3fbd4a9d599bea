/**
 * Usage: perfetto.mjs INPUT_JSON CONDA_PREFIX [sql] [slices]. Runs the worker script of Perfetto's UI in this thread, and
 * times its load alone: the queries that draw its first view are left out.
 */

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { runInThisContext } from "node:vm";
import Pbf from "pbf";
import { readChunks } from "../harness/chunks.mjs";
import { askQuestions } from "../harness/questions.mjs";
import { timed } from "../harness/timing.mjs";

const METHOD = { append: 1, finalize: 2, query: 3 };
const RPC_FIELD = { sequence: 1, request: 2, data: 101, query: 103, queryResult: 203 };
const CELLS_FIELD = { integer: 2, text: 5 };
// As its UI slices a file.
const CHUNK_BYTES = 32 << 20;

const [inputJson = "", prefix = "", ...work] = process.argv.slice(2);
/** @type {import("../harness/inputs.mjs").Input} */
const input = JSON.parse(inputJson);
const bundle = readdirSync(prefix, { recursive: true, encoding: "utf8" })
  .map((name) => join(prefix, name))
  .find((name) => /v47\..*engine_bundle\.js$/.test(name));
if (!bundle) throw new Error(`Perfetto v47 is not in ${prefix}`);

/** @type {Uint8Array[]} */
let replies = [];
const port = {
  onmessage: (/** @type {{data: Uint8Array}} */ message) => void message,
  postMessage: (/** @type {Uint8Array} */ reply) => replies.push(reply),
};
const workerScope = { location: { href: "" }, onmessage: (/** @type {unknown} */ m) => void m };
class ModuleRequest {
  response = readFileSync(join(dirname(String(bundle)), "trace_processor.wasm"));
  open() {}
  send() {}
}
Object.assign(globalThis, { self: workerScope, importScripts() {}, XMLHttpRequest: ModuleRequest });
runInThisContext(readFileSync(bundle, "utf8"));
await setImmediate();
workerScope.onmessage({ data: port });

let sequence = 0;
/** @type {(method: number, writeArguments?: (rpc: Pbf) => void) => Buffer} */
function call(method, writeArguments) {
  const stream = new Pbf();
  stream.writeMessage(
    1,
    (_, rpc) => {
      rpc.writeVarintField(RPC_FIELD.sequence, sequence++);
      rpc.writeVarintField(RPC_FIELD.request, method);
      writeArguments?.(rpc);
    },
    null,
  );
  replies = [];
  port.onmessage({ data: stream.finish() });
  return Buffer.concat(replies);
}

/** @type {(message: Uint8Array, wanted: number) => Uint8Array} */
function field(message, wanted) {
  let found = message.subarray(0, 0);
  new Pbf(message).readFields((number, _, reader) => {
    if (number === wanted) found = reader.readBytes();
  }, null);
  return found;
}

const room = Buffer.alloc(CHUNK_BYTES);
const { wallMs, cpuMs } = await timed(() => {
  for (const count of readChunks(input.path, () => room)) {
    call(METHOD.append, (rpc) => {
      // Pbf would copy these a byte at a time.
      rpc.writeTag(RPC_FIELD.data, 2);
      rpc.writeVarint(count);
      rpc.realloc(count);
      rpc.buf.set(room.subarray(0, count), rpc.pos);
      rpc.pos += count;
    });
  }
  call(METHOD.finalize);
});

/** @type {(text: string, kind: keyof CELLS_FIELD) => Uint8Array} */
function cellsOf(text, kind) {
  const reply = call(METHOD.query, (rpc) =>
    rpc.writeMessage(RPC_FIELD.query, (sql, query) => query.writeStringField(1, sql), text),
  );
  // The stream's message, its result, the result's batch, and the batch's cells of that kind.
  return [1, RPC_FIELD.queryResult, 3, CELLS_FIELD[kind]].reduce(field, reply);
}

const firstInteger = (/** @type {string} */ text) => new Pbf(cellsOf(text, "integer")).readVarint();

const result = { wallMs, cpuMs, slices: firstInteger("select count(*) from slice") };
if (work.includes("sql")) {
  const origin = String(firstInteger("select min(ts) from slice"));
  const schema = { table: "slice", duration: "dur", start: "ts", perMs: 1e6, origin };
  Object.assign(result, await askQuestions(schema, input, firstInteger));
}
if (work.includes("slices")) {
  const query = `select json_group_array(json_array(name, ts - (select min(ts) from slice), dur)) from slice`;
  Object.assign(result, { list: JSON.parse(String(cellsOf(query, "text").subarray(0, -1))) });
}
console.log(JSON.stringify(result));
