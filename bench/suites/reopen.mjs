/** A load from the cache, beside a first one. Both files are in the system's page cache. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../../scripts/setup/paths.mjs";
import { generated, repeatedPublicTrace } from "../harness/inputs.mjs";
import { race, runUnder, tracelane } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";

/** @type {(title: string, input: import("../harness/inputs.mjs").Input) => void} */
function raceOn(title, input) {
  inputHeading(title, input);
  const folder = join(cache, "bench/reopened");
  const cached = runUnder(tracelane(input), "From the cache", "env", `TRACELANE_CACHE=${folder}`);
  const { off, writing, again } = race({
    off: tracelane(input, "With the cache off"),
    writing: runUnder(cached, "With an empty cache", "sh", "-c", 'rm -rf "$0" && "$@"', folder),
    again: cached,
  });
  rmSync(folder, { recursive: true, force: true });
  targetLine("Reopening, over the first load", again.wallMs / off.wallMs, { atMost: 0.05 });
  line("A load that will be kept, over one that will not", figure(writing.wallMs / off.wallMs));
}

export async function run() {
  raceOn("Generated XSpace", await generated("xspace", 1e8));
  const real = await repeatedPublicTrace("kineto-v100-2024-nanosecond", 150);
  if (real) raceOn("A V100 trace, 150 times", real);
}
