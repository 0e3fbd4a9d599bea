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

test("a tool's table sorts, filters, downloads as CSV and leads to the timeline", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.openTool("kernel_stats");
  const cells = async () => (await viewer.rows("Kernels")).map((row) => row.slice(0, 2).join());
  assert.deepEqual(await cells(), ["gemm_kernel,32 ms", "relu_kernel,4.28 ms"]);
  await viewer.button("Total Duration").dblclick();
  assert.deepEqual(await cells(), ["relu_kernel,4.28 ms", "gemm_kernel,32 ms"]);
  await viewer.page.getByLabel("Filter Kernels").fill("RELU");
  assert.deepEqual(await cells(), ["relu_kernel,4.28 ms"]);

  const { name, bytes } = await viewer.download(viewer.button("Download Kernels as CSV"));
  assert.equal(name, "torch-kernel_stats.csv");
  assert.match(bytes.toString(), /^"Rank","Kernel Name".*\n1,"gemm_kernel",.*,8,32000,/);
  await viewer.button("relu_kernel").click();
  await viewer.selected("relu_kernel");
});

test("a table of 100,000 rows has elements only for those on screen", async (t) => {
  const kernels = Array.from({ length: 100_000 }, (_, i) =>
    slice(`kernel_${i}_of`, i * 200, 1 + i / 1000, { cat: "kernel", args: { stream: 1 } }),
  );
  const viewer = await site.open(t, writeProfile("kernels.json", kernels));
  await viewer.openTool("kernel_stats");
  await viewer.page.getByText("100,000 rows").waitFor();
  await viewer.button("kernel_99999_of").hover();
  await eventually(async () => {
    await viewer.page.mouse.wheel(0, 1e7);
    return viewer.button("kernel_0_of").isVisible();
  });
  assert.ok((await viewer.rows("Kernels")).length < 60);
  await viewer.page.getByLabel("Filter Kernels").fill("_4242_");
  assert.deepEqual(
    (await viewer.rows("Kernels")).map(([name]) => name),
    ["kernel_4242_of"],
  );
});

test("the memory page shows the peak, and leads to it", async (t) => {
  const viewer = await site.open(t, sample("tf-keras-compute-bound"));
  await viewer.openTool("memory_profile");
  await viewer.page.getByText("62.57 MiB").waitFor();
  await viewer.page.getByRole("img", { name: "Memory in use over time" }).waitFor();
  await viewer.button("Show the peak").click();
  assert.equal((await viewer.selected("MemoryAllocation")).args.bytes_allocated, 65_610_240);
});

test("the op tree unfolds, and an op leads to the timeline", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.openTool("op_profile");
  const tree = viewer.page.getByRole("table", { name: "Ops" });
  await tree.waitFor();
  const rowCount = await tree.getByRole("row").count();
  await tree.getByRole("button", { expanded: false }).first().click();
  assert.ok((await tree.getByRole("row").count()) > rowCount);
  const op = tree.locator("button:not([aria-expanded])").first();
  const name = (await op.innerText()).trim();
  await op.click();
  await viewer.selected(name);
});

test("a point of the roofline leads to its op", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.openTool("roofline_model");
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
    const tools = await viewer.element.evaluate(({ trace }) => trace.tools());
    assert.ok(tools.some((tool) => tool.available) && tools.some((tool) => !tool.available));
    for (const { name, reason } of tools) {
      await viewer.openTool(name);
      const shown = reason === null ? viewer.page.getByRole("cell") : viewer.page.getByText(reason);
      await shown.first().waitFor();
    }
  });
}

test("an analysis that is under way can be left, and one that failed tried again", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  await viewer.element.evaluate(({ trace }) => {
    const answers = [
      () => new Promise(() => {}),
      () => Promise.reject(new Error("No room.")),
      trace.explain.bind(trace),
    ];
    trace.explain = () => answers.shift()();
  });
  await viewer.goTo("Overview");
  await viewer.button("Cancel").click();
  await viewer.drawn();
  await viewer.goTo("Overview");
  await viewer.page.getByText("No room.").waitFor();
  await viewer.button("Try again").click();
  await viewer.page.getByRole("list", { name: "Findings" }).waitFor();
});
