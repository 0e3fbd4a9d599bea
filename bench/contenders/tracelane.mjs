/** Usage: tracelane.mjs INPUT_JSON [queries] [analyses] [sql] [parquet]. Loads through the built package. */

import assert from "node:assert/strict";
import { open } from "tracelane";
import { NEEDLE } from "../generate/job.mjs";
import { askQuestions } from "../harness/questions.mjs";
import { timed } from "../harness/timing.mjs";

const [inputJson = "", ...work] = process.argv.slice(2);
/** @type {import("../harness/inputs.mjs").Input} */
const input = JSON.parse(inputJson);

// This includes starting the worker and compiling the module, which the peers' figures leave out.
const { value: trace, ...timing } = await timed(async () => {
  const opened = await open(input.path);
  await opened.view({ startMs: 0, endMs: opened.info.durationMs, pixels: 2000 });
  return opened;
});
const { events } = trace.info;
const result = { ...timing, events, memoryBytes: await trace.memoryBytes() };

if (work.includes("queries") || input.launches) {
  const search = await timed(() => trace.search("launchkernel"));
  const statistics = await timed(() => trace.statistics());
  Object.assign(result, { searchMs: search.wallMs, statisticsMs: statistics.wallMs });
  if (input.launches) {
    const launches = statistics.value.find(({ name }) => name === "cudaLaunchKernel");
    assert.equal(search.value.total, input.launches.count);
    assert.equal(launches?.totalMs.toFixed(6), input.launches.totalMs.toFixed(6));
    assert.equal((await trace.search(NEEDLE)).hits[0]?.startMs, input.needleStartMs);
  }
}

if (work.includes("sql")) {
  const { wallMs: sqlStartMs } = await timed(() => trace.sql("SELECT 1"));
  const schema = {
    table: "events",
    duration: "duration_ms",
    start: "start_ms",
    perMs: 1,
    origin: "0",
  };
  const figures = await askQuestions(schema, input, async (query) =>
    Number(Object.values((await trace.sql(query)).rows[0] ?? {})[0]),
  );
  assert.deepEqual([figures.idCount, figures.nameCount, figures.groupCount], [1, 1, events]);
  assert.ok(Number(figures.rangeCount) > 1);
  Object.assign(result, { sqlStartMs, ...figures });
}

if (work.includes("analyses")) {
  const explained = await timed(async () => {
    const steps = await trace.steps();
    assert.equal(steps.length, input.steps ?? steps.length);
    await trace.explain();
  });
  const explainedBytes = await trace.memoryBytes();
  const tools = await timed(async () => {
    for (const tool of await trace.tools()) if (tool.available) await trace.tool(tool.name);
  });
  Object.assign(result, { analysesMs: explained.wallMs + tools.wallMs, explainedBytes });
}

if (work.includes("parquet")) {
  const startMs = performance.now();
  const exported = await timed(async () => {
    const file = { parquetBytes: 0, firstPieceMs: 0 };
    let tail = "";
    for await (const piece of trace.export({ format: "parquet" })) {
      file.firstPieceMs ||= performance.now() - startMs;
      file.parquetBytes += piece.length;
      tail = String.fromCharCode(...piece.subarray(-4));
    }
    assert.equal(tail, "PAR1");
    return file;
  });
  Object.assign(result, exported.value, {
    parquetMs: exported.wallMs,
    parquetCpuMs: exported.cpuMs,
  });
}

console.log(JSON.stringify(result));
await trace.close();
