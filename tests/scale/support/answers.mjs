/** Everything that a trace says, in a form that can be compared. */

import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { seededRandom } from "../../../bench/generate/random.mjs";
import { CAUSES } from "../../../bench/simulate/causes.mjs";
import { simulateJob } from "../../../bench/simulate/job.mjs";
import { perfettoTrace } from "../../../bench/simulate/perfetto-trace.mjs";
import { using } from "../../analysis/support/tables.mjs";
import { saved } from "../../formats/support/reading.mjs";
import { tempDir } from "../../support/temp.mjs";
import { bytesOf, chromeTrace, slice } from "../../support/traces.mjs";

const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

export async function answersOfTrace(trace) {
  const { info } = trace;
  const view = await trace.view({ startMs: 0, endMs: info.durationMs, pixels: 300 });
  const { slices, counters, names } = view;
  return {
    info,
    view: digest(JSON.stringify([slices, counters, names])),
    explanation: await trace.explain(),
    steps: await trace.steps(),
    statistics: await trace.statistics(),
    events: digest(await trace.sqlCsv("SELECT * FROM events")),
    byName: digest(await trace.sqlCsv("SELECT id FROM events ORDER BY name")),
    kernels: digest(await trace.tableCsv("kernels").catch(({ code }) => code)),
    json: digest(await bytesOf(trace.export())),
    // How it numbers its metadata follows how the events are stored, so it is read back.
    xspace: await using(await bytesOf(trace.export({ format: "xspace" })), async (again) =>
      digest(await again.sqlCsv("SELECT * FROM events")),
    ),
  };
}

export const answersOf = (source, options) => using(source, answersOfTrace, options);

/** Text that varies from event to event and from rank to rank, rows by the hundred, and repairs. */
function oddEvents(random, rank) {
  const word = () =>
    `${random() < 0.5 ? "shared" : `rank ${rank}`} ${Math.floor(random() ** 3 * 900)}`;
  const thread = { pid: 1000 + rank, tid: 5 };
  return Array.from({ length: Math.floor(random() * 700) }, (_, i) => [
    slice("noted", 1e7 + i, 5000 - 2 * i, { ...thread, args: { text: word(), i, list: [word()] } }),
    { ph: "C", name: "level", ...thread, ts: 1e7 + i, args: { value: random() } },
    ...(random() < 0.01 ? [{ ph: "B", name: word(), ...thread, tid: 6, ts: 1e7 + i }] : []),
  ]).flat();
}

/** A folder with a file for each rank of a job, in formats and wrappings that the seed draws. */
export function runFolder(seed) {
  const random = seededRandom(seed);
  const causes = Object.keys(CAUSES).filter((name) => CAUSES[name].needsRanks);
  const { ranks } = simulateJob(seed, causes[seed % causes.length]);
  const folder = tempDir();
  const paths = ranks.map((events, rank) => {
    const header = { distributedInfo: { rank, world_size: ranks.length }, host: `node ${rank}` };
    const timed = events.map((event) => ({ ...event, ts: event.ts + 1e7 }));
    const isJson = seed % 4 !== 0;
    let bytes = isJson
      ? chromeTrace([...timed, ...oddEvents(random, rank)], header)
      : perfettoTrace(timed, 1000 + rank);
    if (random() < 0.2) bytes = bytes.subarray(0, -200);
    const name = `rank${rank}.${isJson ? "json" : "pftrace"}`;
    return random() < 0.3
      ? saved(`${name}.gz`, gzipSync(bytes), folder)
      : saved(name, bytes, folder);
  });
  return { folder, paths };
}

export const newCache = (more) => ({ folder: join(tempDir(), "cache"), minLoadMs: 0, ...more });

/** Also gives how many bytes the load read, which tells the cache from the source. */
export async function openNoting(source, options, use = answersOfTrace) {
  let totalBytes;
  const onProgress = (progress) => (totalBytes = progress.totalBytes);
  const answers = await using(source, use, { ...options, onProgress });
  return { answers, totalBytes };
}

/** A file that has only just changed is not cached. */
export const settle = () => setTimeout(50);
