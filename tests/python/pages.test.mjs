/** The viewer where Python puts it: in a real JupyterLab, a real TensorBoard, and a report. */

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../support/chromium.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { eventually, recordCanvasText, Viewer } from "../viewer/support/viewer-page.mjs";
import { startPythonServer } from "./support/environment.mjs";

const browser = await launchChromium();
after(() => browser.close());

async function visit(t, url) {
  const context = await browser.newContext({ viewport: { width: 1500, height: 1100 } });
  t.after(() => context.close());
  context.setDefaultTimeout(120_000);
  // Both programs would look for news and fonts elsewhere.
  await context.route(
    (target) => target.protocol.startsWith("http") && target.origin !== new URL(url).origin,
    (route) => route.abort(),
  );
  await context.addInitScript(recordCanvasText);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

function writeNotebook(path, sources) {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source, i) => ({ ...cell, id: `cell${i}`, source }));
  const kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  const notebook = { cells, metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 };
  fs.writeFileSync(path, JSON.stringify(notebook));
}

test("JupyterLab shows the viewer, and a report keeps its view", async (t) => {
  const folder = tempDir();
  const profile = JSON.stringify(fixture("recorded/jax-mlp-train"));
  writeNotebook(join(folder, "look.ipynb"), [
    `import tracelane\ntrace = tracelane.open(${profile})\nview = trace.show()\nview`,
    'print("selected" if "selectedEvent" in view.state else "not yet", trace.report("sent.html", view=view))',
    "trace.explain()",
  ]);
  const options = [
    ...["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"],
    ...["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"],
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const [, origin, query] = await startPythonServer(
    t,
    ["-m", "jupyterlab", ...options],
    /(http:\/\/127\.0\.0\.1:[1-9]\d*)\/lab(\?token=\w+)/,
    folder,
  );
  const page = await visit(t, `${origin}/lab/tree/look.ipynb${query}`);
  await page.getByText("| Idle").waitFor();
  const runCell = async (index) => {
    await page.locator(".jp-Cell .cm-content").nth(index).click();
    await page.keyboard.press("Control+Enter");
  };
  await runCell(0);
  const viewer = new Viewer(page);
  await viewer.clickLabel("checkpoint");
  // A notebook has a command for nearly every key.
  await page.keyboard.press("m");
  await eventually(async () => (await viewer.get("state")).marks?.length === 1);
  const { rows } = await viewer.element.evaluate(({ trace }) =>
    trace.sql("SELECT count(*) AS n FROM events"),
  );
  assert.deepEqual(rows, [{ n: 3355 }]);

  await eventually(async () => {
    await runCell(1);
    const output = page.locator(".jp-Cell").nth(1).getByText("The report takes");
    return /^selected.*1 mark/s.test(await output.textContent());
  });
  await runCell(2);
  await page.locator(".jp-OutputArea").getByRole("heading", { name: "Findings" }).waitFor();

  // A second viewer brings the module a second time.
  await runCell(0);
  await eventually(
    async () => (await viewer.element.count()) === 1 && !(await viewer.get("selection")),
  );
  await viewer.find("checkpoint");

  const report = new Viewer(await visit(t, pathToFileURL(join(folder, "sent.html")).href));
  await report.selected("checkpoint");
  assert.equal((await report.get("state")).marks.length, 1);
});

test("TensorBoard has the tab with no profile, and then lists, shows and compares runs", async (t) => {
  const logdir = join(tempDir(), "logs");
  const [url] = await startPythonServer(
    t,
    [
      "-m",
      "tensorboard.main",
      "--logdir",
      logdir,
      "--host",
      "127.0.0.1",
      "--port",
      "0",
      "--load_fast=false",
    ],
    /http:\/\/127\.0\.0\.1:\d+\//,
  );
  const page = await visit(t, url);
  await page.getByRole("tab", { name: "Tracelane" }).click();
  const tab = page.frameLocator("iframe");
  await tab.getByText("This logdir has no profile yet").waitFor();
  await tab.getByText("jax.profiler.trace(logdir)").waitFor();

  for (const [name, run] of [
    ["2026_01_01", "jax-two-hosts"],
    ["2026_01_02", "jax-mlp-train"],
  ])
    fs.cpSync(fixture("recorded", run), join(logdir, "plugins/profile", name), { recursive: true });
  await tab.getByRole("button", { name: "Refresh" }).click();
  const viewer = new Viewer(page, tab.locator("trace-lane"));
  await viewer.clickLabel("checkpoint");
  await viewer.goTo("Overview");
  await viewer.element.getByRole("heading", { name: /The typical step takes/ }).waitFor();

  await tab.locator("body > nav select").selectOption({ label: "logs/2026_01_01 (2 hosts)" });
  await eventually(() => viewer.element.evaluate(({ trace }) => trace?.info.hosts.length === 2));
  await viewer.element.evaluate((element) => element.compare("logs/2026_01_02"));
  await viewer.element
    .getByText(/from step to step|went from|slower|faster/i)
    .first()
    .waitFor();

  const engine = new URL("data/plugin/tracelane/engine", url);
  const post = (body, type = "application/json") =>
    fetch(engine, {
      method: "POST",
      headers: { "Content-Type": type },
      body: JSON.stringify(body),
    });
  const info = { id: 1, caller: "c", request: { kind: "call", name: "info", parameters: "{}" } };
  assert.equal((await post({ ...info, run: "logs/2026_01_02" }, "text/plain")).status, 415);
  assert.match(await (await post({ ...info, run: "../.." })).text(), /not-found/);
  assert.equal((await post([1])).status, 400);
});
