/** Seeded, realistic profiles of any size, with the answers that a reader must give. */

import { closeSync, openSync, writeFileSync } from "node:fs";
import { Job, NEEDLE } from "./job.mjs";
import { pytorchChunks } from "./pytorch.mjs";
import { xspaceChunks } from "./xspace.mjs";

export { NEEDLE };

/** PyTorch adds two flow events to each launch. */
const JSON_ENTRIES_PER_EVENT = 1.44;

/**
 * @typedef {{events: number, steps: number, needleStartMs: number,
 *   launches: {count: number, totalMs: number}}} Answers `launches` are the cudaLaunchKernel events.
 */

/**
 * @param {string} path
 * @param {Iterable<Buffer | string>} chunks
 */
export function writeChunks(path, chunks) {
  const file = openSync(path, "w");
  try {
    for (const chunk of chunks) writeFileSync(file, chunk);
  } finally {
    closeSync(file);
  }
}

/**
 * Writes one host's profile, of about that many events. Hosts of one seed run the same model.
 * @param {string} path
 * @param {{format: "xspace" | "json", events: number, seed?: number, host?: number}} options
 * @returns {Answers}
 */
export function generateProfile(path, { format, events, seed = 1, host = 0 }) {
  const played = format === "json" ? events / JSON_ENTRIES_PER_EVENT : events;
  const job = new Job({ events: played, seed, host });
  const found = { events: 0, needleNs: 0, launches: 0, launchNs: 0 };
  /** @type {(event: import("./job.mjs").Occurrence, entryCount?: number) => void} */
  const onEvent = ({ site, startNs, durationNs }, entryCount = 1) => {
    found.events += entryCount;
    if (site.role === "needle") found.needleNs = startNs;
    if (site.role !== "launch") return;
    found.launches++;
    found.launchNs += durationNs;
  };
  writeChunks(path, (format === "json" ? pytorchChunks : xspaceChunks)(job, host, onEvent));
  return {
    events: found.events,
    steps: job.stepCount,
    needleStartMs: found.needleNs / 1e6,
    launches: { count: found.launches, totalMs: found.launchNs / 1e6 },
  };
}
