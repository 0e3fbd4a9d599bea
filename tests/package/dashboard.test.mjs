/** examples/dashboard, on the installed tarball. */

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startMock } from "../capture/support/mock-target.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { startCli } from "../support/cli.mjs";
import { fixture, root } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { regularTrace } from "../support/traces.mjs";
import { installPackage } from "./support/install.mjs";

test("lists runs, shows the viewer and a table, and captures", async (t) => {
  const { project } = installPackage();
  cpSync(join(root, "examples/dashboard"), project, { recursive: true });
  const logdir = tempDir();
  const runs = { a_keras: "tf-keras-compute-bound", b_jax: "jax-two-hosts" };
  for (const [run, name] of Object.entries(runs)) {
    cpSync(fixture("recorded", name), join(logdir, "plugins/profile", run), { recursive: true });
  }
  mkdirSync(join(logdir, "0_torch/rank"), { recursive: true });
  writeFileSync(join(logdir, "0_torch/rank/worker.1.pt.trace.json"), regularTrace(7));
  const xspace = readFileSync(fixture("recorded/jax-mlp-train/host0.xplane.pb"));
  const target = await startMock(t, { Profile: () => ({ xspace }) });

  const server = startCli([logdir, target.address], { cli: join(project, "server.js") });
  const browser = await launchChromium();
  t.after(() => Promise.all([server.stop(), browser.close()]));
  const [url] = await server.waitFor(/http:\S+/);
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const shows = (events) =>
    page.waitForFunction(
      (n) => document.querySelector("trace-lane").trace?.info.events === n,
      events,
    );

  await page.goto(url);
  await shows(1522 + 1520);
  await page.getByRole("button", { name: "a_keras" }).click();
  await shows(4048);
  assert.match(await page.locator("#ops tr").nth(1).textContent(), /Conv2DBackpropFilter/);

  await page.getByRole("button", { name: "0_torch/rank" }).click();
  await shows(7);

  await page.getByRole("button", { name: "Capture one second" }).click();
  await shows(3355);
  assert.equal(await page.locator("#runs button").count(), 4);

  const foreign = { method: "POST", headers: { origin: "http://elsewhere.test" } };
  assert.equal((await fetch(`${url}capture`, foreign)).status, 403);
  assert.equal((await fetch(`${url}profiles/..%2F..%2Fx`)).status, 404);
  assert.equal(target.requests("Profile").length, 1);
});
