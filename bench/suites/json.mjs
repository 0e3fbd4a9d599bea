/** PyTorch JSON, from the first byte to the first viewport, and its memory and queries. */

import { generated, repeatedPublicTrace } from "../harness/inputs.mjs";
import {
  besideNativePerfetto,
  floor,
  jsonParse,
  perfetto,
  race,
  settings,
  tracelane,
} from "../harness/race.mjs";
import * as report from "../harness/report.mjs";

/** Each stays below the 512 MB that a JavaScript string holds. */
const COPIES_OF_TRACE = {
  "kineto-v100-2024-nanosecond": 15,
  "kineto-b200-2026-eager-overlapping-kernels": 20,
};

/** @type {(title: string, input: import("../harness/inputs.mjs").Input) => import("../harness/race.mjs").Result} */
function raceOn(title, input) {
  report.inputHeading(title, input);
  const results = race({
    ours: tracelane(input, "Tracelane", "queries"),
    parse: jsonParse(input),
    perfetto: perfetto(input),
    floor: floor(input),
  });
  const { wallMs } = results.ours;
  report.targetLine("Times faster than JSON.parse", results.parse.wallMs / wallMs, { atLeast: 4 });
  report.targetLine("Times faster than Perfetto v47", results.perfetto.wallMs / wallMs, {
    atLeast: 20,
  });
  report.line("Times the floor", report.figure(wallMs / results.floor.wallMs));
  report.queryLines(results.ours);
  if (settings.traceProcessor) {
    const { ours, peer } = race(besideNativePerfetto(input));
    report.targetLine("Times faster than native Perfetto", peer.wallMs / ours.wallMs, {
      atLeast: 10,
    });
  }
  return results.ours;
}

export async function run() {
  for (const [name, copies] of Object.entries(COPIES_OF_TRACE)) {
    const [input, short] = [
      await repeatedPublicTrace(name, copies),
      await repeatedPublicTrace(name, 5),
    ];
    if (!input || !short) {
      report.heading(`${name}: skipped, since the public profiles are absent`);
      continue;
    }
    const ours = raceOn(`${name}, ${copies} times`, input);
    const { few } = race({ few: tracelane(short, "Tracelane, 5 times") });
    const bytes = report.bytesPerFurtherEvent(few, ours, "memoryBytes");
    report.targetLine("Peak bytes for each further event", bytes, { atMost: 30 });
  }

  const small = raceOn("Generated PyTorch JSON", await generated("json", 1e6));
  const input = await generated("json", 1e7);
  report.inputHeading("Generated PyTorch JSON", input);
  const { large } = race({ large: tracelane(input, "Tracelane", "queries", "analyses") });
  report.queryLines(large);
  const bytes = report.bytesPerFurtherEvent(small, large, "memoryBytes");
  report.line("Peak bytes for each further event", report.figure(bytes));
}
