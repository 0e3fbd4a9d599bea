import assert from "node:assert/strict";
import { test } from "node:test";
import { sample, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite, Viewer } from "./support/viewer-page.mjs";

const site = useSite();
const twoHosts = [0, 1].map((host) => sample("jax-two-hosts", host));

test("the heat map's hottest cell is the straggler's step, and leads to it", async (t) => {
  const viewer = await site.open(t, twoHosts);
  await viewer.goTo("Hosts");
  const map = viewer.page.getByRole("application", { name: /^Step times of each host/ });
  const [hot, host] = [await viewer.find("145.1 ms", 0, map), await viewer.find("host1", 0, map)];
  assert.ok(Math.abs(hot.y - host.y) < 2);
  const warmth = async (point) => {
    const [red, , blue] = (await viewer.pixel({ ...point, y: point.y + 10 }, map)).split(",");
    return red - blue;
  };
  assert.ok((await warmth(hot)) > 100);
  assert.ok((await warmth({ x: hot.x, y: (await viewer.find("host0", 0, map)).y })) < 0);

  await viewer.page.mouse.click(hot.x, hot.y);
  const { startMs, endMs } = await eventually(() => viewer.get("selection"));
  assert.equal((endMs - startMs).toFixed(1), "145.1");
  const slowest = (await viewer.rows("Statistics")).find(([name]) => name === "load_batch");
  assert.match(slowest.at(-1), /^140(\.\d)? ms$/);
});

test("a host is moved by hand and by step, without a reload", async (t) => {
  const viewer = await site.open(t, twoHosts);
  const { page } = viewer;
  const workers = page.workers();
  const startsOf107 = async () => {
    const steps = await viewer.element.evaluate(({ trace }) => trace.steps());
    return steps.filter(({ number }) => number === 107).map(({ startMs }) => startMs);
  };
  const spanBefore = await viewer.span();
  await viewer.goTo("Hosts");
  await page.getByLabel("Offset of host1 in ms").fill("1000");
  await page.keyboard.press("Enter");
  await page.getByRole("cell", { name: "Set by hand" }).first().waitFor();
  assert.ok((await viewer.span()) > spanBefore + 900);

  await page.getByLabel("Step to align by").selectOption({ index: 7 });
  await viewer.button("Step").click();
  await page.getByRole("cell", { name: "Start of a step" }).first().waitFor();
  const [first, second] = await startsOf107();
  assert.equal(first, second);
  assert.deepEqual(page.workers(), workers);
});

test("a comparison ranks the regression first, and lines up the two timelines", async (t) => {
  const viewer = await site.open(t, writeProfile("before.json", torchTrace()));
  const { page } = viewer;
  await viewer.goTo("Compare");
  await viewer.drop(writeProfile("after.json", torchTrace({ gemmUs: 5000 })));
  await viewer.button("Kernels").click();
  const [top] = await viewer.rows("Kernels");
  assert.deepEqual(top, ["gemm_kernel", "4 ms", "5 ms", "+1 ms", "+25.0%", "0", "Changed"]);

  await viewer.button("gemm_kernel").click();
  const [a, b] = ["A", "B"].map(
    (side) => new Viewer(page, page.getByRole("group", { name: `Timeline ${side}` })),
  );
  await page.getByLabel("Step of A").selectOption({ index: 2 });
  await page.getByLabel("Step of B").selectOption({ index: 5 });
  const xOfStep = async (side, step) =>
    Math.round((await side.find(`ProfilerStep#${step} · 10 ms`)).x);
  const before = await xOfStep(a, 2);
  assert.equal(await xOfStep(b, 5), before);
  await b.canvas.press("a");
  await eventually(async () => (await xOfStep(a, 2)) > before);
  await eventually(async () => (await xOfStep(a, 2)) === (await xOfStep(b, 5)));

  const shown = await xOfStep(a, 2);
  await viewer.button("Kernels").click();
  await page.getByLabel("Filter Kernels").fill("relu");
  await viewer.goTo("Hosts");
  await viewer.goTo("Compare");
  assert.deepEqual(
    (await viewer.rows("Kernels")).map(([name]) => name),
    ["relu_kernel"],
  );
  await viewer.button("Timelines").click();
  assert.deepEqual([await xOfStep(a, 2), await xOfStep(b, 5)], [shown, shown]);

  await viewer.button("Ops").click();
  await viewer.button("cudaLaunchKernel (host)").click();
  await b.element.getByText("16 hits").waitFor();

  await viewer.button("Change B").click();
  await eventually(() => page.workers().length === 1);
});

test("each op of a JAX comparison has hits, and the steps of every host are offered", async (t) => {
  const viewer = await site.open(t, twoHosts);
  const { page } = viewer;
  await viewer.goTo("Compare");
  await viewer.button("JAX training").click();
  await page.getByLabel("Host of A").selectOption("host1");
  const slowest = page.getByLabel("Step of A").getByRole("option", { name: /107 · 14\d/ });
  assert.equal(await slowest.count(), 1);

  const ops = page.getByRole("table", { name: "Ops" }).locator("tbody button");
  for (let row = 0; row < 4; row++) {
    await viewer.button("Ops").click();
    await ops.nth(row).click();
    await page
      .getByRole("status")
      .getByText(/\d hits?/)
      .first()
      .waitFor();
    for (const field of await page.getByLabel("Search events").all())
      if (await field.isVisible()) await field.fill("");
  }
});
