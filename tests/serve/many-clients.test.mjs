import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generateProfile } from "../../bench/generate/index.mjs";
import { seededRandom } from "../../bench/generate/random.mjs";
import { routesOver, serve } from "../routes/support/logdir.mjs";
import { tempDir } from "../support/temp.mjs";

const CLIENTS = 50;
const ZOOMS = 4;
const RUNS = ["a", "b", "c", "d", "e", "f"];
/** Room for two of the runs. */
const BUDGET_MIB = 80;

function writeRuns() {
  const logdir = tempDir();
  RUNS.forEach((run, seed) => {
    mkdirSync(join(logdir, run));
    generateProfile(join(logdir, run, "h.xplane.pb"), { format: "xspace", events: 50_000, seed });
  });
  return logdir;
}

/** One client's requests, each for a quarter of the window before. */
function zoomQueries(run, durationMs, random) {
  const centreMs = random() * durationMs;
  return Array.from({ length: ZOOMS }, (_, zoom) => {
    const reachMs = durationMs / 4 ** zoom;
    const window = { start_time_ms: centreMs - reachMs, end_time_ms: centreMs + reachMs };
    return { run, tag: "trace_viewer@", resolution: 30, ...window };
  });
}

test("fifty clients zoom at once into more runs than fit the budget", async (t) => {
  const logdir = writeRuns();
  const alone = routesOver(t, logdir);
  const random = seededRandom(1);
  const clients = [];
  for (let client = 0; client < CLIENTS; client++) {
    const run = RUNS[client % RUNS.length];
    const { fullTimespan } = await alone.json("data", { run, tag: "trace_viewer@", resolution: 1 });
    const steps = [];
    for (const query of zoomQueries(run, fullTimespan[1], random)) {
      steps.push({ query, expected: await (await alone.get("data", query)).text() });
    }
    clients.push(steps);
  }
  const distinctAnswers = new Set(clients.flat().map(({ expected }) => expected));
  assert.ok(distinctAnswers.size > CLIENTS * (ZOOMS - 2));
  assert.ok(alone.cacheStatistics().memoryBytes > BUDGET_MIB * 2 ** 20);

  const server = await serve(t, [logdir, "--memory-budget-mib", String(BUDGET_MIB)]);
  await Promise.all(
    clients.map(async (steps) => {
      for (const { query, expected } of steps) {
        const answer = await (await server.get("data", query)).text();
        assert.ok(answer === expected, `${JSON.stringify(query)} gave ${answer.slice(0, 200)}`);
      }
    }),
  );
  const { cache } = await server.api("status");
  assert.ok(cache.peakMemoryBytes <= BUDGET_MIB * 2 ** 20, `${cache.peakMemoryBytes} bytes`);
  // Clients that want the same run share its load.
  assert.ok(cache.loads < (CLIENTS * ZOOMS) / 2, `${cache.loads} loads`);
});
