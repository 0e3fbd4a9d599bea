/** Which files make a run, and which processes a host. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { open } from "tracelane";
import { seededRandom } from "../../bench/generate/random.mjs";
import { recorded, writeLogdir } from "../routes/support/logdir.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { allEvents, bytesOf } from "../support/traces.mjs";
import { logdirs } from "./support/logdirs.mjs";
import { mergedFile, mergers, openFiles, rankEvents, rankFile } from "./support/ranks.mjs";

async function opened(t, source, options) {
  const trace = await open(source, options);
  t.after(() => trace.close());
  return trace;
}

const namesOf = ({ info }) => info.hosts.map(({ name }) => name);
const codesOf = ({ info }) => info.notes.map(({ code }) => code);
const withoutStamps = (names) => names.map((name) => name.replace(/\.\d{19}$/, ""));
const inLogs = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`logs/${path}`, text]));

for (const [what, { files, runs, steps }] of Object.entries(logdirs)) {
  test(`${what}: on disk and dropped`, async (t) => {
    for (const trace of [await opened(t, writeLogdir(files)), await openFiles(t, inLogs(files))]) {
      const listed = trace.info.runs.map(({ hosts }) => withoutStamps(hosts));
      assert.deepEqual(listed, runs);
      assert.deepEqual(withoutStamps(namesOf(trace)), runs[0]);
      assert.deepEqual(
        trace.info.notes.filter(({ kind }) => kind === "repair"),
        [],
      );
      if (steps) assert.equal((await trace.search("ProfilerStep")).total, steps);
    }
  });
}

test("cycles lie on their true times, on the same tracks", async (t) => {
  const trace = await openFiles(t, logdirs["cycles of two ranks"].files);
  for (const { recordings, offsetMs, worldSize } of trace.info.hosts) {
    const times = recordings.map(({ startMs, endMs }) => [startMs - offsetMs, endMs - offsetMs]);
    assert.deepEqual(times, [
      [0, 50],
      [5000, 5050],
      [899_000, 899_050],
    ]);
    assert.equal(worldSize, 2);
  }
  assert.equal(trace.info.tracks.length, 6);
  assert.equal((await trace.search("ProfilerStep#11")).hits[0].startMs, 5000);
  const stages = await openFiles(t, logdirs["a server's stages"].files);
  assert.deepEqual(
    stages.info.hosts[1].recordings.map(({ stage }) => stage),
    ["prefill", "decode"],
  );
});

test("a range of joined cycles has the times of a whole load", async (t) => {
  const { files } = logdirs["cycles of two ranks"];
  const trace = await openFiles(t, files, { startMs: 5011, endMs: 5019, hosts: ["rank 1"] });
  const { hits } = await trace.search("ProfilerStep");
  assert.deepEqual(
    hits.map(({ name, startMs }) => [name, startMs]),
    [["ProfilerStep#12", 5010]],
  );
});

test("an older job opens by its name, and the folder's name means the newest", async (t) => {
  const files = inLogs(logdirs["a job, and the same job soon after"].files);
  const { runs } = (await openFiles(t, files)).info;
  assert.equal((await openFiles(t, files, { run: runs[1].name })).info.events, 70);
  assert.equal((await openFiles(t, files, { run: "logs" })).info.run, runs[0].name);
});

test("files that the user names are all read, in rank order, but for scripts", async (t) => {
  const folder = writeLogdir(logdirs["a script and its settings beside the ranks"].files);
  const trace = await opened(
    t,
    readdirSync(folder)
      .reverse()
      .map((name) => join(folder, name)),
  );
  assert.deepEqual([namesOf(trace), codesOf(trace)], [["rank 0", "rank 1"], []]);
  const twoJobs = await openFiles(t, logdirs["two jobs without ranks"].files);
  assert.equal(twoJobs.info.hosts.length, 2);
});

test("ranks that only the files' names state give the order", async (t) => {
  const file = (rank) => [`job-${9 - rank}-rank${rank}.json`, rankFile({ rank, info: "none" })];
  const trace = await openFiles(t, Object.fromEntries([2, 10, 0].map(file)));
  assert.deepEqual(
    trace.info.hosts.map(({ rank }) => rank),
    [0, 2, 10],
  );
});

test("a note says how many ranks are missing", async (t) => {
  const file = (rank) => [`${rank}.json`, rankFile({ rank, worldSize: 128 })];
  const { notes } = (await openFiles(t, Object.fromEntries([0, 1].map(file)))).info;
  assert.deepEqual(
    notes.map(({ code }) => code),
    ["ranks-missing"],
  );
  assert.match(notes[0].message, /2 of 128 ranks/);
});

test("a host is asked for by a rank that its file's head does not show", async (t) => {
  const merged = { "all.json": mergedFile([0, 1].map((rank) => rankEvents({ rank }))) };
  for (const files of [logdirs["ranks that are stated after the events"].files, merged]) {
    const trace = await openFiles(t, files, { hosts: ["rank 1"] });
    assert.deepEqual([namesOf(trace), trace.info.events], [["rank 1"], 35]);
    await assert.rejects(openFiles(t, files, { hosts: ["rank 2"] }), /hosts are rank 0, rank 1/);
  }
});

test("where the newest runs do not read, an older one opens, and they are named", async (t) => {
  const inRun = (day) => `logs/plugins/profile/2026_01_0${day}_00_00_00/h.xplane.pb`;
  const cutOff = "logs/plugins/profile/2026_01_02_00_00_00/h.trace.json";
  const damaged = { [inRun(3)]: "", [cutOff]: '{"traceEvents": [{"ph": "X", "na' };
  const files = { ...damaged, [inRun(1)]: recorded("jax-mlp-train") };
  const { info } = await openFiles(t, files);
  assert.deepEqual(
    [info.run, info.events, info.runs.length],
    ["logs/2026_01_01_00_00_00", 3355, 3],
  );
  assert.deepEqual(
    info.notes.map(({ code }) => code),
    ["run-unreadable", "run-unreadable"],
  );
  Object.keys(damaged).forEach((path, i) => assert.ok(info.notes[i].message.includes(path)));
  await assert.rejects(openFiles(t, files, { run: info.runs[0].name }), { code: "empty-file" });
  await assert.rejects(openFiles(t, damaged), { code: "empty-file", file: inRun(3) });
});

test("a zip opens despite an unrelated entry that cannot be unpacked", async (t) => {
  const trace = await opened(t, fixture("misread/other-entry-bzip2.zip"));
  assert.ok(trace.info.events > 0);
  assert.deepEqual(
    trace.info.notes.filter(({ kind }) => kind === "repair"),
    [],
  );
});

/** What must not depend on how the ranks were packed into files. */
async function reading(trace) {
  const { healthy, summary, typicalStep, findings } = await trace.explain();
  const hostOf = ({ track }) => trace.info.tracks[track].host;
  const events = (await allEvents(trace)).map((each) =>
    [hostOf(each), each.startPs, each.name].join(),
  );
  return {
    hosts: trace.info.hosts.map(({ name, rank, events, offsetMs, recordings }) => {
      return { name, rank, events, offsetMs, recordings };
    }),
    events: events.sort(),
    verdict: [
      healthy,
      summary,
      typicalStep,
      findings.map(({ code, host, costMs }) => [code, host, costMs]),
    ],
  };
}

for (const [how, merger] of Object.entries(mergers)) {
  test(`ranks merged by ${how} read as their own files do`, async (t) => {
    const random = seededRandom(how.length);
    const below = (bound) => Math.floor(random() * bound);
    for (let round = 0; round < 3; round++) {
      const worldSize = 2 + below(4);
      const job = { worldSize, late: below(worldSize), steps: 4 + below(5) };
      const ranks = Array.from({ length: worldSize }, (_, rank) => ({
        ...job,
        rank,
        atS: 1 + below(40) / 1e6,
      }));
      const apart = Object.fromEntries(ranks.map((each) => [`${random()}.json`, rankFile(each)]));
      const expected = await reading(await openFiles(t, apart));
      assert.ok(expected.verdict[3].some(([, host]) => host === job.late));
      const together = { "all.json": mergedFile(ranks.map(rankEvents), merger) };
      assert.deepEqual(await reading(await openFiles(t, together)), expected);
    }
  });
}

test("an argument named rank that varies within a process splits nothing", async (t) => {
  const events = rankEvents({}).map((event, i) => ({
    ...event,
    args: { ...event.args, rank: i % 4 },
  }));
  const trace = await openFiles(t, { "lora.json": JSON.stringify(events) });
  assert.deepEqual(namesOf(trace), ["lora"]);
});

for (const format of ["json", "xspace"]) {
  test(`an export as ${format} opens with its hosts and their recordings`, async (t) => {
    for (const what of ["cycles of two ranks", "a server's stages"]) {
      const trace = await openFiles(t, logdirs[what].files);
      await trace.align({ method: "manual", host: 1, offsetMs: 0.25 });
      const copy = await opened(t, trace.export({ format }));
      assert.deepEqual(await reading(copy), await reading(trace));
      const second = await opened(t, copy.export({ format, hosts: [1] }));
      assert.deepEqual(namesOf(second), ["rank 1"]);
    }
  });

  test(`an export as ${format} beside its hosts is read once`, async (t) => {
    const files = {
      "a/w0.xplane.pb": recorded("jax-two-hosts"),
      "a/w1.xplane.pb": recorded("jax-two-hosts", "host1"),
    };
    const bytes = await bytesOf((await openFiles(t, files)).export({ format }));
    assert.deepEqual(namesOf(await opened(t, bytes)), ["w0", "w1"]);
    const trace = await openFiles(t, { ...files, "a/saved": bytes });
    assert.deepEqual(
      [namesOf(trace), trace.info.events, codesOf(trace)],
      [["w0", "w1"], 3042, ["file-skipped"]],
    );
  });
}

describe("other people's profiles", needsSharedProfiles, () => {
  const ranks = (count) => Array.from({ length: count }, (_, rank) => `rank ${rank}`);
  const expected = {
    "ascend-npu-2-ranks": [ranks(2), 10_032 + 9889],
    "kineto-dlrm-ranks.tar.gz": [ranks(8), 26_202],
    "kineto-rocm-ranks-merged-in-one-file.json.gz": [ranks(4), 161_620],
    "kineto-two-cycles-one-worker": [["dc3b0e7228dd_851"], 2 * 1486],
    "megatron-pipeline-4-stages.json.gz": [ranks(4), 10_480],
    "megatron-straggler-timeline-ST.json.gz": [ranks(2), 6784],
    "ray-timeline.json.gz": [["ray-timeline"], 8551],
  };
  for (const [name, hostsAndEvents] of Object.entries(expected)) {
    test(name, async (t) => {
      const trace = await opened(t, sharedProfile("workloads", name));
      assert.deepEqual([namesOf(trace), trace.info.events], hostsAndEvents);
      assert.equal(trace.info.runs.length, 1);
    });
  }
});
