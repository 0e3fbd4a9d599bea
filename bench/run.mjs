/** npm run bench -- [SUITE...] [--rounds N]. Every suite by default. */

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { buildProduct } from "../scripts/build/steps.mjs";
import { main, ScriptError } from "../scripts/setup/process.mjs";

const SUITES = [
  "xspace",
  "json",
  "gzip",
  "formats",
  "viewport",
  "sql",
  "parquet",
  "memory",
  "hlo",
  "hosts",
  "cores",
  "reopen",
  "served",
  "scaling",
  "huge",
  "pod",
  "pod-tab",
  "frames",
  "tab",
  "size",
  "verdicts",
  "predictions",
  "programs",
];

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      rounds: { type: "string", default: "3" },
      "no-build": { type: "boolean" },
      "trace-processor": { type: "string", default: "" },
    },
  });
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown) throw new ScriptError(`No suite "${unknown}". Choose from: ${SUITES.join(", ")}`);
  const rounds = Number(values.rounds);
  if (!(Number.isInteger(rounds) && rounds > 0)) throw new ScriptError("--rounds takes a count");
  if (!values["no-build"]) await buildProduct();

  // Every load is a first one, unless its suite says otherwise.
  process.env.TRACELANE_CACHE = "off";
  const { settings } = await import("./harness/race.mjs");
  Object.assign(settings, { rounds, traceProcessor: values["trace-processor"] });
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, medians of ${rounds}`,
  );
  for (const name of positionals.length > 0 ? positionals : SUITES) {
    await (await import(`./suites/${name}.mjs`)).run();
  }
});
