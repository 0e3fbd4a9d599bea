/** Kinds of step and devices, on the Overview, Hosts and Compare pages. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { processName, slice, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();

/**
 * A vLLM server on two GPUs. Every fifth of 20 iterations is a prefill of 512 tokens, and the
 * others decode 8 requests in 10 ms. GPU 0 computes for 90% of each, and GPU 1 for 40%.
 */
function serverTrace(prefillUs) {
  const traceEvents = [
    processName(700, "python"),
    processName(0, "GPU 0"),
    processName(1, "GPU 1"),
  ];
  const host = { pid: 700, tid: 700 };
  let at = 1_000_000;
  for (let step = 0; step < 20; step++) {
    const isPrefill = step % 5 === 0;
    const lengthUs = isPrefill ? prefillUs : 10_000;
    const name = isPrefill
      ? "execute_context_1(512)_generation_0(0)"
      : "execute_context_0(0)_generation_8(8)";
    traceEvents.push(slice(name, at, lengthUs, { ...host, cat: "user_annotation" }));
    [0.9, 0.4].forEach((share, device) => {
      const args = { correlation: 2 * step + device + 1, device, stream: 7 };
      traceEvents.push(
        slice("cudaLaunchKernel", at + 10 + 20 * device, 10, {
          ...host,
          cat: "cuda_runtime",
          args,
        }),
        slice("gemm_kernel", at + 100, lengthUs * share, {
          cat: "kernel",
          pid: device,
          tid: 7,
          args,
        }),
      );
    });
    at += lengthUs;
  }
  return { schemaVersion: 1, traceEvents };
}
const server = writeProfile("server.json", serverTrace(60_000));

test("the Overview has each kind and each device, and narrows to a kind", async (t) => {
  const viewer = await site.open(t, server);
  const { page } = viewer;
  await viewer.goTo("Overview");
  assert.deepEqual(
    (await viewer.rows("Kinds of step")).map((row) => row.slice(0, 3)),
    [
      ["prefill", "4", "60 ms"],
      ["decode", "16", "10 ms"],
    ],
  );
  assert.deepEqual(
    (await viewer.rows("Devices")).map((row) => row.slice(0, 2)),
    [
      ["GPU 0", "54 ms"],
      ["GPU 1", "24 ms"],
    ],
  );

  await viewer.button("decode").click();
  await page.getByRole("heading", { name: "The typical step: decode" }).waitFor();
  await page.getByText("800 tokens/s").waitFor();
  await page.getByText("16 rows").waitFor();
  await viewer.clickShare(page.getByRole("img", { name: /^Time of each step/ }), 0.98, 0.5);
  const { startMs } = await eventually(() => viewer.get("selection"));
  assert.equal(Math.round(startMs), 390);
  await page.goBack();
  await page.getByText("16 rows").waitFor();
});

test("a finding has its evidence beneath it", async (t) => {
  const viewer = await site.open(t, writeProfile("host-bound.json", torchTrace({ gemmUs: 100 })));
  const { findings } = await viewer.element.evaluate(({ trace }) => trace.explain());
  const evidence = findings.flatMap((finding) => finding.evidence);
  await viewer.goTo("Overview");
  const shown = viewer.page.getByRole("list", { name: "Evidence" }).getByRole("listitem");
  await shown.first().waitFor();
  assert.deepEqual(await shown.allInnerTexts(), evidence);
});

test("the heat map judges a step against its own kind", async (t) => {
  const viewer = await site.open(t, server);
  await viewer.goTo("Hosts");
  const map = viewer.page.getByRole("application", { name: /^Step times of each host/ });
  const { y } = await viewer.find("server", 0, map);
  const { x, width } = await map.boundingBox();
  const colourOfStep = (step) =>
    viewer.pixel({ x: x + 130 + ((width - 130) * (step + 0.5)) / 20, y: y + 10 }, map);
  assert.equal(await colourOfStep(5), await colourOfStep(6));
});

test("a comparison has each kind and each device, and lines up steps of one kind", async (t) => {
  const viewer = await site.open(t, server);
  await viewer.goTo("Compare");
  await viewer.drop(writeProfile("slower.json", serverTrace(90_000)));
  await viewer.button("Devices").click();
  assert.deepEqual(
    (await viewer.rows("Devices")).map(([name]) => name),
    ["GPU 0", "GPU 1"],
  );
  await viewer.button("Kinds of step").click();
  assert.deepEqual(
    (await viewer.rows("Kinds of step")).map((row) => row.slice(0, 4)),
    [
      ["prefill", "60 ms", "90 ms", "+30 ms"],
      ["decode", "10 ms", "10 ms", "0"],
    ],
  );
  await viewer.button("decode").click();
  for (const side of ["A", "B"]) {
    assert.match(
      await viewer.page.getByLabel(`Step of ${side}`).locator(":checked").textContent(),
      /10 ms · decode · 8 requests/,
    );
  }
});
