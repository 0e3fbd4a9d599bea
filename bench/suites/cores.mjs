/** A load on all cores, beside the same load held to one. */

import { linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { cachedInput, generated, manyHosts, repeatedPublicTrace } from "../harness/inputs.mjs";
import { race, runUnder, tracelane } from "../harness/race.mjs";
import { heading, targetLine } from "../harness/report.mjs";

const RANKS = 8;

/** @type {(title: string, input: import("../harness/inputs.mjs").Input, atLeast: number) => void} */
function raceOn(title, input, atLeast) {
  heading(title);
  const all = tracelane({ ...input, launches: undefined }, "On all cores");
  const results = race({ all, one: runUnder(all, "On one", "taskset", "-c", "0") });
  targetLine("Times faster", results.one.wallMs / results.all.wallMs, { atLeast });
}

export async function run() {
  raceOn("40M XSpace events as 16 hosts", (await manyHosts(16, 4e7))[0], 1.7);
  raceOn("One XSpace of 10M events", await generated("xspace", 1e7), 1.4);

  const json =
    (await repeatedPublicTrace("kineto-v100-2024-nanosecond", 15)) ??
    (await generated("json", 1e6));
  const ranks = await cachedInput("json-ranks", (path) => {
    mkdirSync(path, { recursive: true });
    for (let rank = 0; rank < RANKS; rank++) linkSync(json.path, join(path, `rank${rank}.json`));
    return { events: RANKS * Number(json.events) };
  });
  raceOn(`A PyTorch trace as ${RANKS} ranks, which are links to one file`, ranks, 1.7);
  raceOn("One of them", json, 1.4);
  const long = await repeatedPublicTrace("kineto-v100-2024-nanosecond", 150);
  if (long) raceOn("One of ten times that length", long, 1.4);
}
