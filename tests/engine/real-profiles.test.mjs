/** Real profiles open with the counts that were taken when they were collected. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { open } from "tracelane";
import {
  fixture,
  needsSharedProfiles,
  publicProfiles,
  sharedProfile,
} from "../support/profiles.mjs";

const recorded = {
  "jax-mlp-train": [3355],
  "jax-python-tracer": [9151],
  "jax-two-hosts": [1522, 1520],
  "tf-keras-input-bound": [3061],
  "tf-keras-compute-bound": [4048],
  "tf-no-step-markers": [1954],
};

for (const [run, counts] of Object.entries(recorded)) {
  test(`${run} opens whole, with no repair`, async () => {
    const trace = await open(fixture("recorded", run));
    await trace.close();
    assert.deepEqual(
      trace.info.hosts.map(({ events }) => events),
      counts,
    );
    const stored = trace.info.tracks.reduce((sum, track) => sum + track.events, 0);
    assert.equal(stored, trace.info.events);
    assert.deepEqual(
      trace.info.notes.filter(({ kind }) => kind === "repair"),
      [],
    );
  });
}

/** The entries of a JSON trace that are metadata or have no phase. */
function countNonEvents(path) {
  const bytes = readFileSync(path);
  const text = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trim();
  const parsed = JSON.parse(text.replace(/,$/, "]"));
  return (parsed.traceEvents ?? parsed).filter(({ ph }) => !ph || ph === "M").length;
}

/** The events that would have to leave their track for the rest of it to nest. */
async function partlyOverlapping(name) {
  const trace = await open(sharedProfile("public", name));
  const tracks = trace.info.tracks.filter(({ kind }) => kind === "slices").map(({ id }) => id);
  const { total, hits } = await trace.search("", { tracks, limit: trace.info.events });
  assert.ok(total > 10_000 && hits.length === total);
  const picos = (ms) => Math.round(ms * 1e9);
  const events = hits
    .map((hit) => ({
      ...hit,
      start: picos(hit.startMs),
      end: picos(hit.startMs) + picos(hit.durationMs),
    }))
    .sort((a, b) => a.track - b.track || a.start - b.start || b.end - a.end);
  let running = [];
  const overlapping = events.filter((event) => {
    running = running.filter(({ track, end }) => track === event.track && end > event.start);
    if (running.some(({ end }) => end < event.end)) return true;
    running.push(event);
    return false;
  });
  return Promise.all(overlapping.map(({ id }) => trace.event(id))).finally(() => trace.close());
}

describe("public profiles", needsSharedProfiles, () => {
  for (const { name, path, entries } of publicProfiles()) {
    test(name, async () => {
      const trace = await open(path);
      await trace.close();
      const { format, events } = trace.info;
      assert.equal(events, entries - (format === "json" ? countNonEvents(path) : 0));
    });
  }

  test("a file that went through a text conversion is refused as such", async () => {
    const path = sharedProfile("public/jax-tpu-v6e-2025-inference-damaged-utf8.xplane.pb");
    await assert.rejects(open(path), { name: "TracelaneError", message: /text/ });
  });

  test("epoch times with nanoseconds nest exactly", async () => {
    assert.deepEqual(await partlyOverlapping("kineto-v100-2024-nanosecond.json.gz"), []);
  });

  test("kernels that overlap are all kept", async () => {
    const events = await partlyOverlapping("kineto-b200-2026-eager-overlapping-kernels.json.gz");
    assert.equal(events.filter(({ category }) => category === "kernel").length, 38);
  });
});
