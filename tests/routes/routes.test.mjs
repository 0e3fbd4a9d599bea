import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "tracelane";
import { recorded, routesOver, writeLogdir } from "./support/logdir.mjs";

const logdir = writeLogdir({
  "plugins/profile/tf/a.b.xplane.pb": recorded("tf-keras-input-bound"),
  "plugins/profile/tf/jit_step.hlo_proto.pb": "",
  "deep/er/plugins/profile/two/w-0.xplane.pb": recorded("jax-two-hosts"),
  "deep/er/plugins/profile/two/w-1.xplane.pb": recorded("jax-two-hosts", "host1"),
  "plugins/profile/broken/h.xplane.pb": "<html>Not found</html>",
  "plugins/profile/none/notes.txt": "",
});
const two = "deep/er/two";

async function computed(t, path, work) {
  const trace = await open(join(logdir, path));
  t.after(() => trace.close());
  return work(trace);
}

async function failure(routes, route, query, init) {
  const reply = await routes.get(route, query, init);
  return `${reply.status} ${await reply.text()}`;
}

test("runs, tools and hosts", async (t) => {
  const routes = routesOver(t, logdir);
  assert.deepEqual(await routes.json("runs"), ["tf", two, "broken"]);

  const tags = await routes.json("run_tools", { run: "tf" });
  assert.deepEqual(tags.slice(0, 2), ["overview_page", "trace_viewer@"]);
  assert.ok(tags.includes("framework_op_stats"));
  assert.ok(!tags.includes("trace_viewer") && !tags.includes("kernel_stats"));
  // XProf has no page for this one.
  assert.ok(!tags.includes("tf_data_bottleneck_analysis"));
  await routes.json("data", { run: "tf", tag: "tf_data_bottleneck_analysis" });
  // These two answer about one program.
  for (const tag of tags.filter((name) => !["graph_viewer", "memory_viewer"].includes(name)))
    await routes.json("data", { run: "tf", tag, host: "a.b" });
  assert.deepEqual((await routes.json("tools")).tf, tags);

  const hosts = async (run, tag) =>
    (await routes.json("hosts", { run, tag })).map((h) => h.hostname);
  assert.deepEqual(await hosts("tf", "overview_page"), ["a.b"]);
  assert.deepEqual(await hosts(two, "overview_page"), ["ALL_HOSTS"]);
  assert.deepEqual(await hosts(two, "input_pipeline_analyzer"), ["ALL_HOSTS", "w-0", "w-1"]);
  assert.deepEqual(await hosts(two, "trace_viewer@"), ["w-0", "w-1"]);
});

test("data is the engine's result for the hosts asked for", async (t) => {
  const routes = routesOver(t, logdir);
  const tag = "input_pipeline_analyzer";
  const both = await computed(t, "deep", (trace) => trace.tool(tag));
  const one = await computed(t, "deep/er/plugins/profile/two/w-1.xplane.pb", (trace) =>
    trace.tool(tag),
  );
  assert.notDeepEqual(one, both);
  assert.deepEqual(await routes.json("data", { run: two, tag, host: "ALL_HOSTS" }), both);
  assert.deepEqual(await routes.json("data", { run: two, tag }), both);
  assert.deepEqual(await routes.json("data", { run: two, tag: `${tag}^`, host: "w-1" }), one);
  assert.equal(routes.cacheStatistics().loads, 2);
});

test("tables come as CSV", async (t) => {
  const routes = routesOver(t, logdir);
  const expected = await computed(t, "plugins/profile/tf", (trace) =>
    trace.toolCsv("framework_op_stats"),
  );
  const query = { run: "tf", tag: "framework_op_stats", host: "a.b" };
  const download = await routes.get("data_csv", query);
  assert.equal(await download.text(), expected);
  assert.match(download.headers.get("content-type"), /^text\/csv/);
  assert.equal(
    download.headers.get("content-disposition"),
    'attachment; filename="framework_op_stats_tf_a_b.csv"',
  );
  const inline = await routes.get("data", { ...query, tag: "tensorflow_stats", tqx: "out:csv;" });
  assert.equal(await inline.text(), expected);
});

test("failures have the plugin's statuses, and say why", async (t) => {
  const routes = routesOver(t, logdir);
  const data = (query) => failure(routes, "data", { run: "tf", tag: "overview_page", ...query });
  assert.equal(await data({ tag: "nonsense" }), "404 No Data");
  assert.match(await data({ tag: "kernel_stats" }), /^404 No Data\n.*GPU/);
  assert.match(await data({ host: "other" }), /^500 .*host "other"/);
  assert.match(await data({ run: "../tf" }), /^500 No profiles/);
  assert.match(
    await data({ run: "broken", tag: "trace_viewer@" }),
    /^404 No Data\n.*(HTML|web page)/i,
  );
  assert.match(
    await data({ tag: "trace_viewer@", start_time_ms: "NaN" }),
    /^404 .*\nstart_time_ms/,
  );
  assert.equal(await failure(routes, "data_csv", { run: "tf", tag: "x" }), "404 No Data Found");
  assert.match(await failure(routes, "constructor"), /^404/);
  assert.match(await failure(routes, "capture_profile"), /^500 .*turned off/);
});

test("the old API has its own shapes", async (t) => {
  const routes = routesOver(t, logdir, { pluginApi: "old" });
  const [first, ...rest] = (await routes.json("tools")).tf;
  assert.deepEqual([first, ...rest], ["overview_page", ...rest.toSorted()]);
  assert.ok(rest.includes("tensorflow_stats"));
  assert.deepEqual(await routes.json("hosts", { run: two, tag: "trace_viewer@" }), [
    "w-0.",
    "w-1.",
  ]);
  assert.ok(
    (await routes.json("data", { run: two, tag: "trace_viewer@", host: "w-1." })).traceEvents
      .length,
  );
  assert.equal(await failure(routes, "data", { run: "tf", tag: "nonsense" }), "404 404 Not Found");
  assert.match(
    await failure(routes, "data", { run: "tf", tag: "overview_page", host: "x." }),
    /^404/,
  );
  assert.match(await failure(routes, "capture_profile"), /^200 \{"error"/);
});

test("session_path and run_path choose inside the logdir only", async (t) => {
  const routes = routesOver(t, join(logdir, "deep"));
  const parent = join(logdir, "deep/er/plugins/profile");
  assert.deepEqual(await routes.json("runs", { run_path: parent }), ["two"]);
  assert.equal(
    (await routes.json("hosts", { session_path: `${parent}/two`, run: "two" })).length,
    2,
  );
  for (const session_path of [join(logdir, "plugins/profile/tf"), "../plugins/profile/tf"]) {
    assert.deepEqual(await routes.json("runs", { session_path }), []);
  }
});

test("the small routes", async (t) => {
  const routes = routesOver(t, logdir);
  assert.equal((await routes.json("config")).hideCaptureProfileButton, true);
  assert.match(await failure(routes, "version"), /^200 \d+\.\d+\.\d+/);
  assert.equal(await failure(routes, "module_list", { run: "tf" }), "200 jit_step");
  assert.equal((await routes.fetch(new Request("http://localhost/runs/"))).status, 200);

  const post = (query) => failure(routes, "generate_cache", query, { method: "POST" });
  assert.match(await failure(routes, "generate_cache"), /^405/);
  assert.match(await post({}), /^400/);
  assert.match(await post({ session_path: "absent" }), /^404/);
  assert.match(await post({ session_path: "plugins/profile/tf" }), /^202 .*ACCEPTED/);
  await routes.json("data", { run: "tf", tag: "overview_page" });
  assert.equal(routes.cacheStatistics().loads, 1);
});

test("a file that changes is read again", async (t) => {
  const folder = writeLogdir({ "h.xplane.pb": recorded("jax-two-hosts") });
  const routes = routesOver(t, folder);
  const count = async () =>
    (await routes.json("data", { run: ".", tag: "trace_viewer" })).traceEvents.length;
  const before = await count();
  writeLogdir({ "h.xplane.pb": recorded("jax-python-tracer") }, folder);
  assert.ok((await count()) > 2 * before);
});

test("a reply that is dropped half read frees its trace", async (t) => {
  const folder = writeLogdir({
    "a/h.xplane.pb": recorded("jax-python-tracer"),
    "b/h.xplane.pb": recorded("jax-two-hosts"),
  });
  const routes = routesOver(t, folder, { memoryBudgetBytes: 1 });
  await (await routes.get("data", { run: "a", tag: "trace_viewer" })).body.cancel();
  await routes.json("data", { run: "b", tag: "trace_viewer" });
  assert.equal(routes.cacheStatistics().openTraces, 1);
});
