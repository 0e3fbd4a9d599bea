import assert from "node:assert/strict";
import { test } from "node:test";
import { sample, slice, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const torch = writeProfile("torch.json", torchTrace());

test("a finding leads to its event on the timeline", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.goTo("Overview");
  const finding = viewer.page.getByRole("listitem").filter({ hasText: /12.*checkpoint/ });
  await finding.getByRole("button", { name: "Show on timeline" }).click();
  await viewer.selected("checkpoint");
  await viewer.find("checkpoint");
});

test("a step's bar and its row lead to its range", async (t) => {
  const viewer = await site.open(t, torch);
  const selectedStep = async () => {
    const { startMs, endMs } = await eventually(() => viewer.get("selection"));
    await viewer.drawn();
    await viewer.button("Clear the selection").click();
    return [startMs, endMs];
  };
  await viewer.goTo("Overview");
  await viewer.clickShare(viewer.page.getByRole("img", { name: /^Time of each step/ }), 0.94, 0.5);
  assert.deepEqual(await selectedStep(), [70, 80]);

  await viewer.goTo("Overview");
  assert.equal((await viewer.rows("Steps")).length, 8);
  await viewer.page.getByRole("table", { name: "Steps" }).getByRole("row").nth(3).click();
  assert.deepEqual(await selectedStep(), [20, 30]);
});

test("a table sorts and filters, downloads what is on screen, and is as it was after Back", async (t) => {
  const viewer = await site.open(t, torch);
  const { page } = viewer;
  await viewer.openTool("kernel_totals");
  const cells = async () => (await viewer.rows("GPU kernels")).map((row) => `${row[0]} ${row[3]}`);
  const csv = async () => {
    const { name, bytes } = await viewer.download(viewer.button("Download GPU kernels as CSV"));
    assert.equal(name, "torch-kernel_totals.csv");
    return bytes.toString().trim().split(/\r?\n/);
  };
  assert.deepEqual(await cells(), ["gemm_kernel 32 ms", "relu_kernel 4.28 ms"]);
  await viewer.button("Total time").dblclick();
  assert.deepEqual(await cells(), ["relu_kernel 4.28 ms", "gemm_kernel 32 ms"]);
  const [heading, ...lines] = await csv();
  assert.equal(heading.split(",").length, await page.getByRole("columnheader").count());
  assert.deepEqual(
    lines.map((line) => /\w+_kernel/.exec(line)[0]),
    ["relu_kernel", "gemm_kernel"],
  );

  for (const filter of ["RELU ", "4.28"]) {
    await page.getByLabel("Filter GPU kernels").fill(filter);
    assert.deepEqual(await cells(), ["relu_kernel 4.28 ms"]);
  }
  await page.getByLabel("All columns").check();
  const [longer, ...kept] = await csv();
  assert.ok(longer.length > heading.length && kept.length === 1);

  await viewer.button("relu_kernel").click();
  await viewer.selected("relu_kernel");
  await page.goBack();
  assert.deepEqual(await cells(), ["relu_kernel 4.28 ms"]);
  await page.getByLabel("Filter GPU kernels").fill("");
  assert.deepEqual(await cells(), ["relu_kernel 4.28 ms", "gemm_kernel 32 ms"]);
});

test("steps sort by their numbers, and a row with no event is no link", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.openTool("steps");
  await viewer.button("Step").click();
  const numbers = (await viewer.rows("Steps")).map(([name]) => Number(/\d+/.exec(name)));
  assert.deepEqual(
    numbers,
    Array.from({ length: 20 }, (_, i) => i),
  );

  await viewer.openTool("hardware");
  const [[device]] = await viewer.rows("Hardware");
  assert.equal(await viewer.button(device).count(), 0);
});

test("a link to any of the plugin's tools opens the page that took its place", async (t) => {
  const viewer = await site.visit(
    t,
    "tools/tracelane/#v=1&url=samples/jax-mlp-train/host0.xplane.pb",
  );
  await viewer.drawn();
  const headings = {
    overview_page: "Step times",
    framework_op_stats: "Ops",
    op_profile: "Op tree",
    ops_by_shape: "Ops by input shape",
    kernel_stats: "GPU kernels",
    hlo_stats: "XLA ops",
    roofline_model: "Roofline",
    collectives: "Collectives",
    pod_viewer: "Steps",
    input_pipeline_analyzer: "Input ops",
    tf_data_bottleneck_analysis: "tf.data pipelines",
  };
  const link = await viewer.link();
  for (const [tool, name] of Object.entries(headings)) {
    await viewer.page.goto(`${link}&page=tools&tool=${tool}`);
    await viewer.page.getByRole("heading", { name, exact: true }).waitFor();
  }
  await viewer.page.goto(`${link}&page=tools&tool=memory_profile`);
  await viewer.page.locator("tracelane-memory-page").waitFor();
  await viewer.page.goBack();
  await viewer.page.getByRole("heading", { name: "tf.data pipelines" }).waitFor();
});

test("a table of 100,000 rows has elements only for those on screen", async (t) => {
  const kernels = Array.from({ length: 100_000 }, (_, i) =>
    slice(`kernel_${i}_of`, i * 200, 1 + i / 1000, { cat: "kernel", args: { stream: 1 } }),
  );
  const viewer = await site.open(t, writeProfile("kernels.json", kernels));
  await viewer.openTool("kernel_totals");
  await viewer.page.getByText("100,000 rows").waitFor();
  await viewer.button("kernel_99999_of").hover();
  await eventually(async () => {
    await viewer.page.mouse.wheel(0, 1e7);
    return viewer.button("kernel_0_of").isVisible();
  });
  assert.ok((await viewer.rows("GPU kernels")).length < 60);
  await viewer.button("kernel_0_of").click();
  await viewer.selected("kernel_0_of");
  await viewer.page.goBack();
  await viewer.button("kernel_0_of").waitFor();
  await viewer.page.getByLabel("Filter GPU kernels").fill("_4242_");
  assert.deepEqual(
    (await viewer.rows("GPU kernels")).map(([name]) => name),
    ["kernel_4242_of"],
  );
});

test("the memory page shows the peak, and leads to it", async (t) => {
  const viewer = await site.open(t, sample("tf-keras-compute-bound"));
  await viewer.goTo("Memory");
  const peak = viewer.page
    .locator(".figures > div", { hasText: "In use at the peak" })
    .locator("dd");
  assert.equal(await peak.textContent(), "62.57 MiB");
  assert.equal(await peak.getAttribute("title"), "65,610,240 bytes");
  await viewer.button("Show on the timeline").click();
  await viewer.drawn();
  const { peakMs, shown } = await viewer.element.evaluate(async ({ trace, range }) => {
    const { findings } = await trace.explain();
    const { id } = findings.find(({ code }) => code === "peak-memory").events[0];
    return { peakMs: (await trace.event(id)).startMs, shown: range };
  });
  assert.ok(shown.startMs <= peakMs && peakMs <= shown.endMs, JSON.stringify([peakMs, shown]));
  assert.ok(shown.endMs - shown.startMs < 10);
});

test("the op tree unfolds, and an op leads to the timeline", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.openTool("op_tree");
  const tree = viewer.page.getByRole("table", { name: "Op tree" });
  await tree.waitFor();
  const rowCount = await tree.getByRole("row").count();
  await tree.getByRole("button", { expanded: false }).first().click();
  await eventually(async () => (await tree.getByRole("row").count()) > rowCount);
  const op = tree.locator("button:not([aria-expanded])").first();
  const name = (await op.innerText()).trim();
  await op.click();
  await viewer.selected(name);
});

test("a point of the roofline leads to its op", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.openTool("roofline");
  const plot = viewer.page.getByRole("img", { name: /^Roofline/ });
  // The one point is the only blue on the plot.
  const findBlue = (canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const blue = data.findIndex(
      (value, i) => i % 4 === 2 && value > data[i - 2] + 100 && data[i + 1] > 80,
    );
    return blue >= 0 && [(((blue >> 2) % width) + 2) / width, ((blue >> 2) / width + 6) / height];
  };
  await viewer.clickShare(plot, ...(await eventually(() => plot.evaluate(findBlue))));
  await viewer.selected("aten::mm");
});

for (const [framework, path] of [
  ["JAX", sample("jax-mlp-train")],
  ["TensorFlow", sample("tf-keras-input-bound")],
  ["PyTorch", torch],
]) {
  test(`every tool shows rows or says what is missing, for ${framework}`, async (t) => {
    const viewer = await site.open(t, path);
    const tools = await viewer.element.evaluate(({ trace }) => trace.tables());
    assert.ok(tools.some((tool) => tool.available) && tools.some((tool) => !tool.available));
    for (const { name, reason } of tools) {
      await viewer.openTool(name);
      const shown = reason === null ? viewer.page.getByRole("cell") : viewer.page.getByText(reason);
      await shown.first().waitFor();
    }
  });
}

test("an analysis that is under way is cancelled, and one that failed tried again", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.element.evaluate(({ trace }) => {
    const answers = [
      ({ signal }) => new Promise(() => (window.analysisSignal = signal)),
      () => Promise.reject(new Error("No room.")),
      trace.explain.bind(trace),
    ];
    trace.explain = (options) => answers.shift()(options);
  });
  await viewer.goTo("Overview");
  await viewer.button("Cancel").click();
  await viewer.drawn();
  assert.ok(await viewer.page.evaluate(() => window.analysisSignal.aborted));
  await viewer.goTo("Overview");
  await viewer.page.getByText("No room.").waitFor();
  await viewer.button("Try again").click();
  await viewer.page.getByRole("list", { name: "Findings" }).waitFor();
});
