/** The page under `tracelane serve`: the logdir's runs, and captures from a real JAX server. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { recordsUntilStopped, startMock } from "../capture/support/mock-target.mjs";
import { program } from "../capture/support/proxy.mjs";
import { startTarget } from "../capture/support/real-target.mjs";
import { startCli } from "../support/cli.mjs";
import { tempDir } from "../support/temp.mjs";
import { sample, slice, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();

async function visitServed(t, args, { env, ...options } = {}) {
  const server = startCli(["serve", "--port", "0", ...args], { env });

  try {
    const [url] = await server.waitFor(/http:\/\/\S+/);
    return await site.visit(t, url, options);
  } finally {
    // After the page has closed, which would otherwise complain of a server that is gone.
    t.after(() => server.stop());
  }
}

const hostNames = (viewer) =>
  viewer.element.evaluate(({ trace }) => trace?.info.hosts.map(({ name }) => name).join());

test("files named on the command line open at once", async (t) => {
  const viewer = await visitServed(t, [sample("jax-mlp-train")]);
  await viewer.find("checkpoint");
});

test("an empty logdir says so, and a new run appears and opens, whole or by host", async (t) => {
  const logdir = tempDir();
  const viewer = await visitServed(t, [logdir, "--base-path", "/profiles/"]);
  await viewer.page.getByText(`No profiles in ${logdir}`).waitFor();

  const run = join(logdir, "plugins/profile/first");
  cpSync(dirname(sample("jax-two-hosts")), run, { recursive: true });
  await viewer.button("first").click();
  await eventually(async () => (await hostNames(viewer)) === "host0,host1");
  await viewer.page.goBack();
  await viewer.button("host1").click();
  await eventually(async () => (await hostNames(viewer)) === "host1");
});

test("a run with a folder for each rank opens as its ranks, also from its link", async (t) => {
  const paths = [0, 1].map((rank) =>
    writeProfile(`logs/job/rank_${rank}/trace.json`, [slice("work", 0, 10, { pid: 100 + rank })]),
  );
  const viewer = await visitServed(t, [join(paths[0], "../../..")]);
  await viewer.page.locator("#logdir .run").click();
  await eventually(async () => (await hostNames(viewer)) === "rank 0,rank 1");
  await viewer.page.reload();
  await eventually(async () => (await hostNames(viewer)) === "rank 0,rank 1");
});

async function startCapture(viewer, address, durationMs) {
  const { page } = viewer;
  await page.getByLabel("Addresses").fill(address);
  await page.getByLabel("Duration").fill(String(durationMs));
  await viewer.button("Start").click();
  await page.getByRole("list", { name: "Hosts" }).waitFor();
}

test("the dialog captures from JAX, is stopped early, and opens the steps", async (t) => {
  const { address, hostName } = await startTarget(t, "jax");
  const viewer = await visitServed(t, [tempDir()]);
  await viewer.button("Capture").click();
  await startCapture(viewer, address, 600_000);
  await viewer.page.getByText(/^([2-9]|\d\d+)\.\d of 600\.0 s/).waitFor();
  await viewer.button("Stop and open").click();
  await viewer.drawn();
  assert.equal(await hostNames(viewer), hostName);
  const steps = await viewer.element.evaluate(({ trace }) => trace.steps());
  assert.ok(steps.length >= 2 && !steps[0].inferred, `${steps.length} steps`);
  await viewer.page.getByRole("dialog").waitFor({ state: "detached" });
  await viewer.page
    .getByRole("option", { name: "Runs (1)", includeHidden: true })
    .waitFor({ state: "attached" });
});

test("the dialog records until it is stopped, with snapshots and a backend's settings", async (t) => {
  const xspace = readFileSync(sample("jax-mlp-train"));
  const mock = await startMock(t, {
    StartContinuousProfiling: () => ({}),
    GetSnapshot: () => ({ xspace }),
    StopContinuousProfiling: () => ({}),
  });
  const viewer = await visitServed(t, [tempDir()]);
  const { page } = viewer;
  await viewer.button("Capture").click();
  await page.getByText("More options").click();
  await page.getByLabel("Record until stopped").check();
  await page.getByLabel("Backend settings").fill("mode=FAST count=3");
  await startCapture(viewer, mock.address, 1);
  await page.getByRole("status").getByText("Recording").waitFor();
  await viewer.button("Save a snapshot").click();
  await page.getByText("1 snapshot saved").waitFor();
  await viewer.button("Stop and open").click();
  await viewer.find("checkpoint");
  assert.match(JSON.stringify(mock.requests("StartContinuousProfiling")), /"mode".*"FAST"/);
  assert.equal(mock.requests("GetSnapshot").length, 2);

  await viewer.button("Capture").click();
  await page.getByText("More options").click();
  await page.getByLabel("Snapshot every").fill("1500");
  await startCapture(viewer, mock.address, 1);
  await page.getByText(/\d snapshots? saved/).waitFor();
  await viewer.button("Discard").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.ok(mock.requests("GetSnapshot").length > 2);
});

test("a capture that fails says what to try, and keeps the form", async (t) => {
  // Ours for the length of the test, and no profiler: it hangs up on every caller.
  const deaf = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(deaf, "listening");
  t.after(() => deaf.close());
  const address = `127.0.0.1:${deaf.address().port}`;
  const viewer = await visitServed(t, [tempDir()]);
  await viewer.button("Capture").click();
  await startCapture(viewer, address, 100);
  await viewer.button("Start").waitFor();
  const outcome = await viewer.page.getByRole("list", { name: "Hosts" }).innerText();
  assert.match(outcome, /attempt 3 of 3[^]*Failed[^]*start_server/);
  assert.equal(await viewer.page.getByLabel("Addresses").inputValue(), address);

  await viewer.page.keyboard.press("Escape");
  await viewer.page.getByRole("dialog").waitFor({ state: "detached" });
  await viewer.button("Capture").click();
  await viewer.button("Start").waitFor();
  assert.equal(await viewer.page.getByRole("list", { name: "Hosts" }).count(), 0);
});

const twoHostsProfile = readFileSync(sample("jax-two-hosts"));

test("a capture outlasts a gap in the network and a reload, and can then be stopped", async (t) => {
  const { address, hostName } = await startMock(t, recordsUntilStopped(twoHostsProfile));
  const viewer = await visitServed(t, [tempDir()], { losesNetwork: true });
  const { page } = viewer;
  await viewer.button("Capture").click();
  await startCapture(viewer, address, 600_000);
  await page.context().setOffline(true);
  await page.getByText("The server does not answer").waitFor();
  await page.context().setOffline(false);
  await page.getByText("The server does not answer").waitFor({ state: "detached" });

  await page.reload();
  await viewer.button("Capturing…").click();
  await viewer.button("Stop and open").click();
  await viewer.drawn();
  assert.equal(await hostNames(viewer), hostName);
});

test("a capture that ends behind a closed dialog asks first, has a link, and is listed with no logdir", async (t) => {
  const methods = recordsUntilStopped(twoHostsProfile);
  const { address, hostName } = await startMock(t, methods);
  const env = { XDG_CACHE_HOME: tempDir(), TRACELANE_PROXY: program };
  const viewer = await visitServed(t, [sample("jax-mlp-train")], { env });
  const { page } = viewer;
  await viewer.drawn();
  await viewer.button("Capture").click();
  await startCapture(viewer, address, 600_000);
  await page.keyboard.press("Escape");
  await viewer.button("Capturing…").waitFor();

  methods.Terminate();
  await viewer.button("Open the capture").waitFor();
  assert.equal(await hostNames(viewer), "host0");
  await viewer.button("Open the capture").click();
  await eventually(() => page.url().includes("api/files/"));
  await page.reload();
  await eventually(async () => (await hostNames(viewer)) === hostName);
  await viewer.button("Tracelane").click();
  await viewer.button(hostName).waitFor();
});
