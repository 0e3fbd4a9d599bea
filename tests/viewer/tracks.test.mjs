/** The list of tracks, the names in it and on it, and the top bar. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../support/source.mjs";
import { processName, slice, threadName, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const { shortenSignature } = await importSource("js/viewer/state/cpp-names.ts");

/** Two devices with long names, each with a track of 12 rows that is named as the other's. */
const devices = writeProfile(
  "devices.json",
  [0, 1].flatMap((pid) => [
    processName(pid, `penv#native-main#platform-runtime#python#py_version_3_10 (GPU ${pid})`),
    threadName(pid, 1, "XLA Ops"),
    ...Array.from({ length: 12 }, (_, row) =>
      slice(`op ${pid}.${row}`, row, 1000 - 2 * row, { pid }),
    ),
    ...Array.from({ length: 40 }, (_, i) => slice(`job ${pid}.${i}`, 0, 1000, { pid, tid: i + 2 })),
  ]),
);

async function assertZooms(viewer) {
  const before = await viewer.span();
  await viewer.drawn();
  await viewer.page.keyboard.press("w");
  assert.ok((await viewer.span()) < before);
}

test("the keys work after a click on a pin, or on a header that then scrolls away", async (t) => {
  const viewer = await site.open(t, devices);
  await viewer.button("Pin XLA Ops").click();
  await assertZooms(viewer);
  await viewer.page.getByRole("button", { name: /GPU 0\)$/ }).click();
  await viewer.page.mouse.move(800, 600);
  await viewer.page.mouse.wheel(0, 1e4);
  await viewer.find("job 1.39");
  await assertZooms(viewer);
});

test("two tall tracks stay pinned above an open drawer, and say where they are from", async (t) => {
  const viewer = await site.open(t, devices, { viewport: { width: 1280, height: 720 } });
  const { page } = viewer;
  const header = page.getByRole("button", { name: /GPU 0\)$/ });
  const [tail, box] = [await header.getByText("(GPU 0)").boundingBox(), await header.boundingBox()];
  assert.ok(tail.width > 30 && tail.x + tail.width <= box.x + box.width);

  await page.getByLabel("Filter tracks").fill("xla ops ");
  const unpinned = page.getByRole("button", { name: "Pin XLA Ops", pressed: false });
  for (const left of [2, 1]) {
    await eventually(async () => (await unpinned.count()) === left);
    await unpinned.first().click();
  }
  await page.getByLabel("Filter tracks").fill("");
  await page.getByLabel("Search events").fill("job 1.39");
  await page.keyboard.press("Enter");
  await viewer.selected("job 1.39");
  await viewer.find("job 1.39");
  const pinned = page.locator(".track", { has: page.getByRole("button", { pressed: true }) });
  assert.deepEqual(
    (await pinned.allInnerTexts()).map((text) => text.replace(/\s+/g, " ")),
    ["XLA Ops GPU 0", "XLA Ops GPU 1"],
  );
});

test("the profiler's own tracks fold into one group, and a mangled kernel gets its name", async (t) => {
  const trace = torchTrace();
  const kernel = { cat: "kernel", pid: 0, tid: 8, args: { device: 0, stream: 8 } };
  trace.traceEvents.push(
    slice("PyTorch Profiler (0)", 1_000_000, 80_000, {
      cat: "Trace",
      pid: "Spans",
      tid: "PyTorch Profiler",
    }),
    {
      ph: "i",
      name: "Iteration Start",
      ts: 1_000_000,
      pid: "Traces",
      tid: "Trace PyTorch Profiler",
    },
    slice("_ZN4vllm11rope_kernelIfLb1EEEvPT_i", 1_000_000, 70_000, kernel),
  );
  const viewer = await site.open(t, writeProfile("kineto.json", trace));
  const { x, y } = await viewer.find("rope_kernel<float, true>");
  assert.ok(!(await viewer.texts()).includes("PyTorch Profiler (0)"));
  await viewer.button("Profiler's bookkeeping").click();
  await viewer.find("PyTorch Profiler (0)");
  await viewer.page.mouse.click(x, y);
  await viewer.page.getByText("void vllm::rope_kernel<float, true>(float*, int)").waitFor();
});

test("a label with no room loses its namespace or its folders first", async (t) => {
  const names = ["aten::convolution", "/usr/lib/python3/torch/nn/conv.py(12): f"];
  const events = [slice("all", 0, 1000), ...names.map((name, i) => slice(name, 200 * i, 90))];
  const viewer = await site.open(t, writeProfile("narrow.json", events));
  await viewer.find("convolution");
  await viewer.find("conv.py(12): f");
});

test("a signature is shortened to the words that name its kernel", () => {
  const shortened = {
    "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float>, std::array<char*, 3ul> >(int, float*)":
      "CUDAFunctor_add · vectorized_elementwise_kernel<4, CUDAFunctor_add<float>, array<char*, 3ul>>",
    "void at::native::elementwise_kernel<128, at::native::gpu_kernel_impl<at::native::(anonymous namespace)::gelu_impl(at::TensorIteratorBase&)::{lambda()#2}::operator()() const::{lambda(float)#1}> >(int)":
      "gelu_impl · elementwise_kernel<128, gpu_kernel_impl<gelu_impl>>",
    "void cutlass::Kernel2<cutlass_80_gemm_tn>(cutlass_80_gemm_tn::Params)":
      "cutlass_80_gemm_tn · Kernel2<cutlass_80_gemm_tn>",
    "void (anonymous namespace)::softmax_warp<float, 9>(float*, int)": "softmax_warp<float, 9>",
    "std::enable_if<!(false), void>::type internal::gemvx::gemv<int, 7>(Params<float>)":
      "gemv<int, 7>",
    "ncclDevKernel_AllReduce_Sum(ncclDevComm*, unsigned long)": "ncclDevKernel_AllReduce_Sum",
  };
  for (const [name, short] of Object.entries(shortened))
    assert.equal(shortenSignature(name), short);
  const others = [
    "aten::mm",
    "PjitFunction(train)",
    "Memcpy HtoD (Pageable -> Device)",
    "model.py(12): <lambda>",
    "<built-in method mm>",
    "torch::autograd::CppNode<Fn>",
    "void of work",
  ];
  assert.deepEqual(others.map(shortenSignature), others);
});

test("a narrow top bar keeps the profile's name", async (t) => {
  const viewer = await site.visit(t, undefined, { viewport: { width: 1100, height: 700 } });
  await viewer.element.evaluate((element) => element.setAttribute("capture-url", "capture/"));
  await viewer.page.locator("#run").evaluate((menu) => {
    menu.hidden = false;
    menu.append(new Option("a run of the logdir with a rather long name"));
  });
  await viewer.pick(writeProfile("resnet_2025_01_02_10_30_00.json", torchTrace()));
  const title = viewer.page.getByTitle("resnet_2025_01_02_10_30_00.json").locator(".clip");
  assert.ok(await title.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
});
