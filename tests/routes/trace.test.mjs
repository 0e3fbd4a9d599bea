import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { generateProfile } from "../../bench/generate/index.mjs";
import { tempDir } from "../support/temp.mjs";
import { recorded, routesOver } from "./support/logdir.mjs";

const slice = (name, tid, ts, dur, args) => ({ ph: "X", name, pid: 1, tid, ts, dur, args });
const ticks = Array.from({ length: 5000 }, (_, i) => slice("tick", 1, 10 * i, i === 2500 ? 9 : 1));
const samples = Array.from({ length: 5000 }, (_, i) => {
  return { ph: "C", name: "memory", pid: 1, ts: 10 * i, args: { bytes: i === 1234 ? 999 : 1 } };
});
const events = [
  { ph: "M", name: "thread_name", pid: 1, tid: 1, args: { name: "<main>" } },
  ...ticks,
  ...samples,
  { ph: "C", name: "queue", pid: 1, ts: 30, args: { in: 4, out: 2 } },
  slice("outer", 2, 100, 30_000, { shape: "[2,3]" }),
  slice("twin", 3, 100, 0),
  slice("twin", 3, 100, 0),
  slice("last", 1, 50_000, 0.5),
  { ph: "b", name: "copy", cat: "io", id: 7, pid: 1, tid: 1, ts: 200 },
  { ph: "e", name: "copy", cat: "io", id: 7, pid: 1, tid: 1, ts: 9200 },
  { ph: "s", name: "launch", cat: "gpu", id: 5, pid: 1, tid: 1, ts: 10 },
  { ph: "f", name: "launch", cat: "gpu", id: 5, pid: 1, tid: 2, ts: 100, bp: "e" },
];
const logdir = [
  { path: "made/h.trace.json", data: new Blob([JSON.stringify({ traceEvents: events })]) },
  { path: "two/w0.xplane.pb", data: new Blob([recorded("jax-two-hosts")]) },
  { path: "two/w1.xplane.pb", data: new Blob([recorded("jax-two-hosts", "host1")]) },
];

function streaming(t) {
  const routes = routesOver(t, logdir);
  return async (query) => {
    const reply = await routes.json("data", { run: "made", tag: "trace_viewer@", ...query });
    const timed = reply.traceEvents.filter(({ ph }) => ph !== "M");
    return { ...reply, timed, named: (name) => timed.filter((event) => event.name === name) };
  };
}

test("the first reply has what both stock viewers need", async (t) => {
  const reply = await streaming(t)({ resolution: 100 });
  assert.deepEqual(reply.fullTimespan, [0, 50.0005]);
  assert.deepEqual(
    [reply.filteredByVisibility, reply.showCounterMessage, reply.stackFrames],
    [true, "", {}],
  );
  assert.equal(reply.returnedEventsSize, reply.timed.length);
  assert.ok(reply.traceEvents.some((e) => e.name === "thread_name" && e.args.name === "<main>"));
  // The old viewer takes the trace's bounds from these two.
  assert.equal(Math.min(...reply.timed.map(({ ts }) => ts)), 0);
  assert.equal(reply.named("last").length, 1);
});

test("a coarse reply keeps the long events and the counter's spike", async (t) => {
  const reply = await streaming(t)({ resolution: 100 });
  const kept = reply.named("tick");
  assert.ok(kept.length >= 40 && kept.length <= 103, `${kept.length} ticks`);
  assert.ok(kept.some(({ dur }) => dur === 9));
  assert.deepEqual(reply.named("outer")[0].args, { shape: "[2,3]" });
  assert.ok(reply.named("memory").length < 400);
  assert.ok(reply.named("memory").some(({ args }) => args.bytes === 999));
});

test("a window holds what meets it, spelt as in any other reply", async (t) => {
  const ask = streaming(t);
  const all = await ask({ resolution: 0 });
  assert.equal(all.named("tick").length, ticks.length);
  const window = await ask({ start_time_ms: 20, end_time_ms: 21 });
  assert.deepEqual(
    window.named("tick").map(({ ts }) => ts),
    ticks.slice(2000, 2101).map(({ ts }) => ts),
  );
  assert.equal(window.named("outer").length, 1);

  const known = new Set(all.timed.map((event) => JSON.stringify(event)));
  for (const event of [...window.timed, ...(await ask({ resolution: 50 })).timed]) {
    assert.ok(known.has(JSON.stringify(event)), JSON.stringify(event));
  }
  assert.equal(
    new Set(all.timed.map(({ pid, name, ts, z }) => `${pid} ${name} ${ts} ${z}`)).size,
    all.timed.length,
  );
});

test("a window beyond the trace is clamped before it is cut into buckets", async (t) => {
  const ask = streaming(t);
  const wide = await ask({ resolution: 100, start_time_ms: -5000, end_time_ms: 5000 });
  assert.deepEqual(wide.timed, (await ask({ resolution: 100, end_time_ms: 0 })).timed);
  assert.deepEqual((await ask({ start_time_ms: 100, end_time_ms: 200 })).named("tick"), []);
});

test("instants, async spans and flows take the forms that the viewers draw", async (t) => {
  const { named } = await streaming(t)({ resolution: 0 });
  assert.deepEqual(
    named("twin").map(({ ph, dur }) => [ph, dur]),
    [
      ["X", 1e-6],
      ["X", 1e-6],
    ],
  );
  const [begin, end] = named("copy");
  assert.deepEqual([begin.ph, begin.ts, end.ph, end.ts, end.id], ["b", 200, "e", 9200, begin.id]);
  const [source, ...others] = named("tick").filter((event) => event.flow_out);
  const [target] = named("outer");
  assert.deepEqual([source.ts, others, target.flow_in], [10, [], true]);
  assert.equal(target.bind_id, source.bind_id);
});

test("counters have the entries that XProf's viewers read, of one series each", async (t) => {
  const { named } = await streaming(t)({ resolution: 0 });
  const forms = [named("memory")[1234], ...named("queue in"), ...named("queue out")];
  assert.deepEqual(
    forms.map(({ event_stats, entries, ts, args }) => [event_stats, entries, ts, args]),
    [
      ["bytes", [[12_340, 999]], 12_340, { bytes: 999 }],
      ["in", [[30, 4]], 30, { in: 4 }],
      ["out", [[30, 2]], 30, { out: 2 }],
    ],
  );
});

test("a request for protobuf is refused, and not answered with JSON", async (t) => {
  const query = { run: "made", tag: "trace_viewer@", format: "pb" };
  const reply = await routesOver(t, logdir).get("data", query);
  assert.equal(reply.status, 400);
  assert.match(await reply.text(), /format=pb/);
});

test("search and detail requests", async (t) => {
  const ask = streaming(t);
  const names = async (query) => (await ask(query)).timed.map(({ name }) => name);
  assert.deepEqual(await names({ search_prefix: "tw", resolution: 0 }), ["twin", "twin"]);
  assert.deepEqual(await names({ search_prefix: "win" }), []);
  const { traceEvents } = await ask({ event_name: "outer", start_time_ms: 0.1, duration_ms: 30 });
  assert.deepEqual(traceEvents.at(-1).args, { shape: "[2,3]" });
  await assert.rejects(
    ask({ event_name: "outer", start_time_ms: 0.1, duration_ms: 31 }),
    /No Data/,
  );
});

test("several hosts come as processes of their own", async (t) => {
  const ask = streaming(t);
  const hostsIn = async (query) => {
    const { traceEvents } = await ask({ run: "two", ...query });
    const processes = traceEvents.filter(({ name }) => name === "process_name");
    assert.equal(new Set(processes.map(({ pid }) => pid)).size, processes.length);
    return [...new Set(processes.map(({ args }) => args.name.split(" ")[0]))];
  };
  assert.deepEqual(await hostsIn({ host: "w0", hosts: "w0,w1" }), ["w0", "w1"]);
  assert.deepEqual(await hostsIn({ host: "w1", hosts: "none" }), ["w1"]);
});

test("the plain trace has instants, and no host in its process names", async (t) => {
  const query = { run: "made", tag: "trace_viewer" };
  const { metadata, traceEvents } = await routesOver(t, logdir).json("data", query);
  const named = (name) => traceEvents.filter((event) => event.name === name);
  assert.deepEqual(metadata, { "highres-ticks": true });
  assert.deepEqual([named("twin")[0].ph, named("twin")[0].s], ["i", "t"]);
  assert.doesNotMatch(named("process_name")[0].args.name, /^h /);
  assert.equal(named("tick").length, ticks.length);
});

test("the plain trace is not cut at a million events", async (t) => {
  const folder = tempDir();
  const options = { format: "xspace", events: 1_100_000 };
  const { events, launches } = generateProfile(join(folder, "h.xplane.pb"), options);
  assert.ok(events > 1_000_000);
  const reply = await routesOver(t, folder).get("data", { run: ".", tag: "trace_viewer" });
  assert.equal((await reply.text()).split('"name":"cudaLaunchKernel"').length - 1, launches.count);
});
