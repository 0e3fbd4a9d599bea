/** Queries against the load, and against Perfetto's times for the same questions. */

import { generated } from "../harness/inputs.mjs";
import { perfetto, race, tracelane } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";

const QUESTIONS = [
  { key: "group", title: "GROUP BY name", atMost: 3 },
  { key: "id", title: "By id", atMost: 0.01 },
  { key: "name", title: "By name", atMost: 0.01 },
  { key: "range", title: "By a range of 1 ms", atMost: 0.01 },
];

/** @type {(result: import("../harness/race.mjs").Result, key: string) => string} */
const times = (result, key) =>
  `${figure(Number(result[`${key}Ms`]))} ms, at first ${figure(Number(result[`${key}FirstMs`]))}`;

export async function run() {
  const large = await generated("xspace", 1e7);
  inputHeading("Generated XSpace", large);
  const { alone } = race({ alone: tracelane(large, "Tracelane's load", "sql") });
  line("Starting SQLite", `${figure(Number(alone.sqlStartMs))} ms`);
  for (const { key, title, atMost } of QUESTIONS) {
    const share = Number(alone[`${key}Ms`]) / alone.wallMs;
    targetLine(`${title}: ${times(alone, key)}, over the load`, share, { atMost });
  }

  // Perfetto reads no XSpace, and a tenth of the events as JSON takes it half a minute.
  const small = await generated("json", 1e6);
  inputHeading("Generated PyTorch JSON", small);
  const { ours, peer } = race({
    ours: tracelane(small, "Tracelane's load", "sql"),
    peer: perfetto(small, "sql"),
  });
  for (const { key, title } of QUESTIONS) {
    line(`${title}, Tracelane`, `${times(ours, key)}; ${ours[`${key}Count`]} events`);
    line(`${title}, Perfetto`, `${times(peer, key)}; ${peer[`${key}Count`]} events`);
  }
}
