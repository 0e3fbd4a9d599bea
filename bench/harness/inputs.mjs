/** The benchmarks' files. Each is made once, and kept in the cache with what is known about it. */

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { ensurePython } from "../../scripts/setup/conda.mjs";
import { cache, root } from "../../scripts/setup/paths.mjs";
import { outputOf, say } from "../../scripts/setup/process.mjs";
import { sharedProfile } from "../../tests/support/profiles.mjs";
import { generateProfile, writeChunks } from "../generate/index.mjs";
import { repeatJsonTrace } from "../generate/repeat.mjs";

/** @typedef {{path: string, bytes: number} & Partial<import("../generate/index.mjs").Answers>} Input */

const generators = join(root, "bench/generate");
const version = createHash("sha256");
for (const name of fs.readdirSync(generators))
  version.update(fs.readFileSync(join(generators, name)));
const folder = join(cache, "bench", version.digest("hex").slice(0, 8));

/** @type {(name: string, make: (path: string) => Partial<Input> | Promise<Partial<Input>>) => Promise<Input>} */
export async function cachedInput(name, make) {
  const path = join(folder, name);
  const record = join(folder, `${name}.answers`);
  if (!fs.existsSync(record)) {
    say(`Making ${path}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(record, JSON.stringify(await make(path)));
  }
  return { ...JSON.parse(fs.readFileSync(record, "utf8")), path, bytes: fs.statSync(path).size };
}

/** @type {(format: "xspace" | "json", events: number) => Promise<Input>} */
export function generated(format, events) {
  const name = `generated-${events}.${format === "json" ? "json" : "xplane.pb"}`;
  return cachedInput(name, (path) => generateProfile(path, { format, events }));
}

/** @type {(input: Input) => Promise<Input>} */
export function gzipped(input) {
  return cachedInput(`${input.path.slice(folder.length + 1)}.gz`, async (path) => {
    await pipeline(fs.createReadStream(input.path), createGzip(), fs.createWriteStream(path));
    return input;
  });
}

/**
 * A folder with a file for each host, and the same bytes as one file: XSpaces merge when joined.
 * @type {(hosts: number, events: number) => Promise<[Input, Input]>}
 */
export async function manyHosts(hosts, events) {
  const names = Array.from({ length: hosts }, (_, host) => `host${host}.xplane.pb`);
  const run = await cachedInput(`hosts-${hosts}-${events}`, (path) => {
    fs.mkdirSync(path, { recursive: true });
    const parts = names.map((name, host) =>
      generateProfile(join(path, name), { format: "xspace", events: events / hosts, host }),
    );
    return { events: parts.reduce((sum, part) => sum + part.events, 0) };
  });
  const joined = await cachedInput(`hosts-${hosts}-${events}.xplane.pb`, (path) => {
    writeChunks(
      path,
      names.map((name) => fs.readFileSync(join(run.path, name))),
    );
    return { events: run.events };
  });
  return [run, joined];
}

/**
 * A folder of hosts that are all links to one file, to spare the disk.
 * @type {(hosts: number, eventsEach: number) => Promise<Input>}
 */
export async function linkedHosts(hosts, eventsEach) {
  const { path: file, events = NaN, needleStartMs } = await generated("xspace", eventsEach);
  return cachedInput(`linked-${hosts}-${eventsEach}`, (path) => {
    fs.rmSync(path, { recursive: true, force: true });
    fs.mkdirSync(path);
    for (let host = 0; host < hosts; host++) fs.linkSync(file, join(path, `host${host}.xplane.pb`));
    return { events: hosts * events, needleStartMs };
  });
}

/** A recording of the JAX job that the capture tests use. */
export function jaxRecording() {
  return cachedInput("jax-recording.xplane.pb", (path) => {
    const targets = join(root, "tests/capture/targets");
    const args = ["-B", join(generators, "record_jax.py"), targets, path, "60000"];
    return { events: Number(outputOf(ensurePython("jax"), args)) };
  });
}

/**
 * A public PyTorch trace, repeated with shifted times. Null where the public profiles are absent.
 * @type {(name: string, copies: number) => Promise<Input | null>}
 */
export async function repeatedPublicTrace(name, copies) {
  const source = sharedProfile("public", `${name}.json.gz`);
  if (!fs.existsSync(source)) return null;
  return cachedInput(`${name}-${copies}.json`, (path) => repeatJsonTrace(source, copies, path));
}
