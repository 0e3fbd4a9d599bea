/** XSpace, from the first byte to the first viewport, and its memory and queries. */

import { generated, jaxRecording } from "../harness/inputs.mjs";
import { floor, generatedProtobuf, race, tensorflow, tracelane } from "../harness/race.mjs";
import * as report from "../harness/report.mjs";

/** @type {(title: string, input: import("../harness/inputs.mjs").Input) => Promise<import("../harness/race.mjs").Result>} */
async function raceOn(title, input) {
  report.inputHeading(title, input);
  const results = race({
    ours: tracelane(input, "Tracelane", "queries", "analyses"),
    converter: tensorflow(input),
    parse: await generatedProtobuf(input),
    floor: floor(input),
  });
  const { wallMs } = results.ours;
  report.targetLine("Times faster than the converter", results.converter.wallMs / wallMs, {
    atLeast: 10,
  });
  report.targetLine("Times faster than the generated parse", results.parse.wallMs / wallMs, {
    atLeast: 3,
  });
  report.line("Times the floor", report.figure(wallMs / results.floor.wallMs));
  report.queryLines(results.ours);
  return results.ours;
}

export async function run() {
  const smallInput = await generated("xspace", 1e6);
  report.inputHeading("Generated XSpace", smallInput);
  const { small } = race({ small: tracelane(smallInput, "Tracelane", "queries", "analyses") });
  report.queryLines(small);

  const large = await raceOn("Generated XSpace", await generated("xspace", 1e7));
  const bytes = (/** @type {string} */ key) => report.bytesPerFurtherEvent(small, large, key);
  report.targetLine("Peak bytes for each further event", bytes("memoryBytes"), { atMost: 24 });
  report.targetLine("The same after steps and explain", bytes("explainedBytes"), { atMost: 36 });

  const real = await raceOn("Recorded JAX job", await jaxRecording());
  report.line(
    "Peak bytes for each event",
    report.figure(Number(real.memoryBytes) / Number(real.events)),
  );
}
