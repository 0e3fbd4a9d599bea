/** What a link and Back bring back. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { slice, threadName, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const workers = Array.from({ length: 300 }, (_, i) => [
  threadName(1, i + 1, `worker ${i}`),
  slice(`job ${i}`, i, 1000, { tid: i + 1 }),
]);
const served = dirname(writeProfile("served/workers.json", workers.flat()));
writeProfile("served/instants.json", [
  slice("before", 0, 10),
  ...["first", "second", "third"].map((name) => slice(name, 10, 0)),
  slice("after", 10, 10),
]);
const site = useSite({ "/served/": served });
const torch = writeProfile("torch.json", torchTrace());

const titled = (viewer, title) =>
  eventually(async () => (await viewer.page.title()) === `${title} – Tracelane`);

test("a link and Back give a selection low in the list, with its filter, tab, hit and marks", async (t) => {
  const viewer = await site.visit(t, "tools/tracelane/#url=/served/workers.json");
  const { page } = viewer;
  await page.getByLabel("Filter tracks").fill("worker 2");
  await page.getByLabel("Search events").fill("job 25");
  for (let hit = 0; hit < 4; hit++) await page.keyboard.press("Enter");
  await viewer.selected("job 252");
  await viewer.canvas.press("Shift+M");
  await viewer.button("Durations").click();
  await viewer.drawn();
  const place = await viewer.find("job 252");
  const [link, state] = [await viewer.link(), await viewer.get("state")];

  const assertSameView = async (shown) => {
    await shown.page.getByText("4 of 11").waitFor();
    await shown.page.getByText("Slowest").waitFor();
    await shown.drawn();
    assert.deepEqual(await shown.find("job 252"), place);
    await shown.find("1 ms");
    assert.deepEqual(await shown.get("state"), state);
  };
  await assertSameView(await site.visit(t, link));

  await viewer.goTo("Hosts");
  await viewer.button("workers").click();
  await viewer.page.getByLabel("Filter tracks").fill("");
  await viewer.button("Clear the selection").click();
  await page.goBack();
  await page.goBack();
  await assertSameView(viewer);
});

test("a link of the first release shows its range on screen", async (t) => {
  const link = "#v=1&url=/served/workers.json&select=0.3_0.5&track=workers|Process+1|worker+280";
  const viewer = await site.visit(t, `tools/tracelane/${link}`);
  assert.equal((await viewer.rows("Statistics"))[0][0], "job 280");
  await viewer.find("job 280");
});

test("each of several events without length at one time comes back as itself", async (t) => {
  const viewer = await site.visit(t, "tools/tracelane/#url=/served/instants.json");
  await viewer.drawn();
  for (const name of ["first", "second", "third"]) {
    await viewer.element.evaluate(
      async (element, text) => element.select((await element.trace.search(text)).hits[0].id),
      name,
    );
    await viewer.link();
    await viewer.page.reload();
    await viewer.selected(name);
  }
});

test("a link holds the changes to the clocks, and Undo all takes them back", async (t) => {
  const viewer = await site.visit(t);
  await viewer.page.getByRole("button", { name: /^JAX on two hosts/ }).click();
  await viewer.goTo("Hosts");
  const offset = viewer.page.getByLabel("Offset of host1 in ms");
  const loaded = await offset.inputValue();
  await offset.fill("1000");
  await offset.press("Enter");
  await eventually(() => viewer.page.url().includes("clock="));
  await viewer.page.reload();
  await eventually(async () => (await offset.inputValue()) === "1000");
  await viewer.button("Undo all").click();
  await eventually(async () => (await offset.inputValue()) === loaded);
});

test("Back from a bad or a second file returns to the dropped one, as it was", async (t) => {
  const viewer = await site.open(t, torch);
  const { page } = viewer;
  const assertFirstIsBack = async () => {
    await page.goBack();
    await titled(viewer, "torch.json");
    await viewer.drawn();
    await viewer.find("gemm_kernel");
    assert.deepEqual(await viewer.get("range"), { startMs: 10, endMs: 20 });
  };
  await viewer.show(10, 20);
  await viewer.drop(writeProfile("bad.json", ""));
  await page.getByRole("alert").waitFor();
  await assertFirstIsBack();

  await viewer.drop(writeProfile("second.json", [slice("other work", 0, 50_000)]));
  await titled(viewer, "second.json");
  await viewer.show(1, 2);
  await viewer.link();
  await assertFirstIsBack();
  await page.goForward();
  await viewer.find("other work");
  assert.deepEqual(await viewer.get("range"), { startMs: 1, endMs: 2 });
});

test("Back from another run of an archive returns to the first run", async (t) => {
  for (const run of ["a", "b"])
    writeProfile(`logs/plugins/profile/${run}/host.trace.json`, [slice(`work of ${run}`, 0, 9000)]);
  const folder = dirname(torch);
  execFileSync("tar", ["-cf", "logs.tar", "logs"], { cwd: folder });
  const viewer = await site.open(t, join(folder, "logs.tar"));
  const [first] = (await viewer.texts()).filter((text) => text.startsWith("work"));
  await viewer.show(1, 2);
  await viewer.page.getByLabel("Run", { exact: true }).selectOption({ index: 1 });
  await eventually(async () => (await viewer.span()) === 9);
  await viewer.page.goBack();
  await eventually(async () => (await viewer.span()) === 1);
  await viewer.find(first);
});

test("a stopped server is named as the cause, and the error goes when it is back", async (t) => {
  const viewer = await site.visit(t, undefined, { losesNetwork: true });
  const { page } = viewer;
  await page.getByText("Drop a profile here").waitFor();
  await page.context().setOffline(true);
  await viewer.pick(torch);
  const alert = await page.getByRole("alert").innerText();
  assert.match(alert, /server of this page still runs/);
  assert.doesNotMatch(alert, /assets/);
  await page.context().setOffline(false);
  await viewer.button("Try again").click();
  await viewer.drawn();
});

test("an error goes once the user has moved on", async (t) => {
  const viewer = await site.open(t, [torch, writeProfile("other.json", [slice("work", 0, 10)])]);
  await viewer.goTo("Hosts");
  await viewer.button("Collectives").click();
  await viewer.page.getByRole("alert").waitFor();
  await viewer.goTo("Timeline");
  await viewer.page.getByRole("alert").waitFor({ state: "detached" });
  assert.equal((await viewer.get("state")).clocks, undefined);
});
