/** Gzipped input beside the slower of its two halves. */

import { generated, gzipped } from "../harness/inputs.mjs";
import { race, tracelane, zlib } from "../harness/race.mjs";
import { inputHeading, targetLine } from "../harness/report.mjs";

export async function run() {
  const inputs = { JSON: await generated("json", 1e6), XSpace: await generated("xspace", 1e7) };
  for (const [format, input] of Object.entries(inputs)) {
    const packed = await gzipped(input);
    inputHeading(`Gzipped ${format}`, packed);
    const { ours, plain, inflate } = race({
      ours: tracelane(packed),
      plain: tracelane(input, "Tracelane, the plain file"),
      inflate: await zlib(packed, input),
    });
    const slowerMs = Math.max(plain.wallMs, inflate.wallMs);
    targetLine("Times the slower of the two", ours.wallMs / slowerMs, { atMost: 1.2 });
  }
}
