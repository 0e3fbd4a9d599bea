/** Many hosts' files beside the same events in one file. */

import { manyHosts } from "../harness/inputs.mjs";
import { race, tracelane } from "../harness/race.mjs";
import { inputHeading, targetLine } from "../harness/report.mjs";

export async function run() {
  const [folder, joined] = await manyHosts(64, 1e7);
  inputHeading("64 hosts", joined);
  const { many, one } = race({
    many: tracelane(folder, "A file for each host"),
    one: tracelane(joined, "The same planes in one file"),
  });
  targetLine("Times the one file", many.wallMs / one.wallMs, { atMost: 1.2 });
}
