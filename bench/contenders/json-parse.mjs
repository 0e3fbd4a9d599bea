/** Usage: json-parse.mjs FILE. */

import { readFileSync } from "node:fs";
import { timed } from "../harness/timing.mjs";

const { value, ...timing } = await timed(() =>
  JSON.parse(readFileSync(String(process.argv[2]), "utf8")),
);
/** @type {{ph?: string}[]} */
const entries = value.traceEvents;
const events = entries.filter(({ ph }) => ph && ph !== "M").length;
console.log(JSON.stringify({ ...timing, events }));
