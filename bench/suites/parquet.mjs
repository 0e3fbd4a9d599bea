/** An export as Parquet, against the load. The file is counted, and written nowhere. */

import { generated, repeatedPublicTrace } from "../harness/inputs.mjs";
import { race, tracelane } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";

/** @type {(title: string, input: import("../harness/inputs.mjs").Input | null) => void} */
function raceOn(title, input) {
  if (!input) return;
  inputHeading(title, input);
  const { ours } = race({ ours: tracelane(input, "Tracelane's load", "parquet") });
  const { wallMs, parquetMs = NaN, parquetCpuMs = NaN, firstPieceMs = NaN } = ours;
  line("The export", `${figure(parquetMs)} ms, ${figure(parquetCpuMs)} ms of CPU`);
  line("Until its first piece, with steps and owners", `${figure(firstPieceMs)} ms`);
  line("The file", `${figure(Number(ours.parquetBytes) / 1e6)} MB`);
  targetLine("The export, over the load", parquetMs / wallMs, { atMost: 4 });
}

export async function run() {
  raceOn("A V100 trace, 15 times", await repeatedPublicTrace("kineto-v100-2024-nanosecond", 15));
  const b200 = await repeatedPublicTrace("kineto-b200-2026-eager-overlapping-kernels", 20);
  raceOn("A B200 trace, 20 times", b200);
  raceOn("Generated XSpace", await generated("xspace", 1e7));
}
