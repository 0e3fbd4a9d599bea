/** What the Programs page asks, for a program of 100,000 instructions beside one of 1,000. */

import { open } from "tracelane";
import { figure, heading, line } from "../harness/report.mjs";
import { median, timed } from "../harness/timing.mjs";
import { chainProgram } from "../simulate/hlo-program.mjs";

/** @param {number} instructions */
async function measure(instructions) {
  const trace = await open(chainProgram(instructions));
  const typical = async (/** @type {(i: number) => Promise<unknown>} */ ask) => {
    const timesMs = [];
    for (let i = 1; i < 100; i += 11) timesMs.push((await timed(() => ask(i))).wallMs);
    return median(timesMs);
  };
  const figures = {
    "The first instruction, with the parse": (await timed(() => trace.instruction())).wallMs,
    "300 lines of text": await typical((offset) => trace.programText({ offset, limit: 300 })),
    "A graph with its fusions open": await typical((i) =>
      trace.programGraph({ instruction: `fusion.${i}`, openFusions: true }),
    ),
    "A search": await typical((i) => trace.programText({ search: `layer_${i}/`, limit: 300 })),
  };
  await trace.close();
  return Object.entries(figures);
}

export async function run() {
  heading("A program of 100,000 instructions, and of 1,000");
  const small = await measure(1000);
  for (const [i, [label, ms]] of (await measure(100_000)).entries()) {
    line(label, `${figure(ms)} ms, and ${figure(small[i]?.[1] ?? NaN)} ms`);
  }
}
