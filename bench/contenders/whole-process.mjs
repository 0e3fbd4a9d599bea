/** Usage: whole-process.mjs PROGRAM ARG... Times a program from its start to its exit. */

import { execFileSync } from "node:child_process";
import { timed } from "../harness/timing.mjs";

const [program = "", ...args] = process.argv.slice(2);
const { value, wallMs } = await timed(() =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }),
);
// Both programs end their answer with a count.
console.log(JSON.stringify({ wallMs, count: Number(value.match(/\d+/g)?.at(-1)) }));
