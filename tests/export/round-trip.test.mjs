/** JSON and XSpace exports read back with the same events, times and arguments. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { open } from "tracelane";
import { fixture, needsSharedProfiles, publicProfiles } from "../support/profiles.mjs";
import { allEvents, bytesOf, chromeTrace, regularTrace, slice } from "../support/traces.mjs";
import { torchLikeTrace } from "./sample.mjs";

async function opened(t, source) {
  const trace = await open(source);
  t.after(() => trace.close());
  return trace;
}

/** One line per event, sorted. Times count from the first of them, as they do after an import. */
function describeEvents(trace, events) {
  const origin = events.reduce((least, { startPs }) => Math.min(least, Number(startPs)), Infinity);
  const lines = events.map(({ name, category, startPs, durationPs, args, track }) => {
    const isDrawn = !["counter", "flow"].includes(trace.info.tracks[track].kind);
    const kind = isDrawn ? "span" : trace.info.tracks[track].kind;
    return JSON.stringify([
      Number(startPs) - origin,
      durationPs,
      kind,
      name,
      category,
      Object.entries(args).sort(),
    ]);
  });
  return lines.sort();
}

async function assertReadsBack(t, trace, options, isChosen = () => true) {
  const copy = await opened(t, trace.export(options));
  const expected = describeEvents(trace, (await allEvents(trace)).filter(isChosen));
  const actual = describeEvents(copy, await allEvents(copy));
  assert.ok(expected.length > 0);
  expected.forEach((line, i) => assert.equal(actual[i], line));
  assert.equal(actual.length, expected.length);
  assert.deepEqual(
    copy.info.notes.filter(({ kind }) => kind === "repair"),
    [],
  );
  return copy;
}

for (const format of ["json", "xspace"]) {
  describe(format, () => {
    for (const run of readdirSync(fixture("recorded"))) {
      test(run, async (t) => {
        await assertReadsBack(t, await opened(t, fixture("recorded", run)), { format });
      });
    }

    test("every kind of event, with its steps, flows and wall clock", async (t) => {
      const trace = await opened(t, torchLikeTrace());
      const copy = await assertReadsBack(t, trace, { format });
      const derived = async (each) => {
        const { flows } = await each.links((await each.search("gemm")).hits[1].id);
        return {
          steps: (await each.steps()).map(({ name, startMs, durationMs }) => [
            name,
            startMs,
            durationMs,
          ]),
          flows: flows.map(({ kind, event }) => [kind, event.name, event.startMs]),
          kinds: each.info.tracks.map(({ kind }) => kind).sort(),
          startNs: each.info.hosts[0].wallClockStartNs,
          statistics: await each.statistics(),
        };
      };
      assert.deepEqual(await derived(copy), await derived(trace));
    });

    test("a range of some tracks of one host", async (t) => {
      const trace = await opened(t, fixture("recorded/jax-two-hosts"));
      const tracks = trace.info.tracks.filter(({ events }) => events > 100).map(({ id }) => id);
      const options = { format, tracks, hosts: [1], startMs: 100, endMs: 300, gzip: true };
      await assertReadsBack(
        t,
        trace,
        options,
        ({ track, startMs, durationMs }) =>
          tracks.includes(track) &&
          trace.info.tracks[track].host === 1 &&
          startMs <= 300 &&
          startMs + durationMs >= 100,
      );
    });

    test("a range without events is still a valid file", async (t) => {
      const trace = await opened(t, regularTrace(5));
      const copy = await opened(t, trace.export({ format, startMs: 50, endMs: 60 }));
      assert.equal(copy.info.events, 0);
    });

    test("an alignment during the export fails it", async (t) => {
      const files = ["a", "b"].map((path) => ({ path, data: regularTrace(50_000) }));
      const trace = await opened(t, files);
      const stream = trace.export({ format });
      const reader = stream.getReader();
      await reader.read();
      await trace.align({ method: "manual", host: 1, offsetMs: 5 });
      reader.releaseLock();
      await assert.rejects(stream.pipeTo(new WritableStream()), { code: "export-interrupted" });
    });

    describe("public profiles", needsSharedProfiles, () => {
      // Large ones take long to compare, and only the TPU's holds something that the others lack.
      const isWanted = ({ name, entries }) => entries < 10_000 || name.includes("tpu");
      for (const { name, path } of publicProfiles().filter(isWanted)) {
        test(name, async (t) => {
          await assertReadsBack(t, await opened(t, path), { format });
        });
      }
    });
  });
}

test("an XSpace keeps its compiled programs and its tracks' names", async (t) => {
  const trace = await opened(t, fixture("recorded/jax-mlp-train"));
  const copy = await opened(t, trace.export({ format: "xspace" }));
  const names = async (each) => (await each.tracks()).map(({ name, events }) => [name, events]);
  assert.deepEqual(await names(copy), await names(trace));
  assert.deepEqual(await copy.tool("framework_op_stats"), await trace.tool("framework_op_stats"));
});

for (const format of ["json", "xspace", "parquet"]) {
  test(`${format} leaves in pieces, in bounded memory`, async (t) => {
    const text = "x".repeat(200);
    const events = Array.from({ length: 200_000 }, (_, i) =>
      slice("op", 10 * i, 5, { args: { text: text + (i % 2) } }),
    );
    const trace = await opened(t, chromeTrace(events));
    await bytesOf(trace.export({ format, endMs: 1 }));
    const before = await trace.memoryBytes();
    const sizes = [];
    for await (const piece of trace.export({ format })) sizes.push(piece.length);
    assert.ok(sizes.length > 2 && Math.max(...sizes) < 2 << 20, `pieces of ${sizes}`);
    assert.ok((await trace.memoryBytes()) - before < 8 << 20);
  });
}
