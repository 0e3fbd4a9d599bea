/** Families, peaks, tensor cores and utilisation. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertNear, sum, using } from "../analysis/support/tables.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { ELEMENTWISE, HALF_GEMM, inputs, MI300X, Recorder } from "./support/recorder.mjs";

const tableOf = (source, name, options) =>
  using(source, async (trace) => (await trace.table(name, options)).rows);
const misread = (name) => fixture("misread", name);
const SQUARE = [4096, 4096];
const SQUARE_FLOPS = 2 * 4096 ** 3;

test("a kernel's family and its use of tensor cores", async () => {
  const cases = [
    ["", "ampere_sgemm_128x128_tn", "product", false],
    ["", "Cijk_Alik_Bljk_BBS_BH_MT128x256x32_MI16x16x1_SN", "product", true],
    ["", "Cijk_Ailk_Bljk_SB_MT64x64x8_SN_1LDSB0", "product", false],
    ["", "bmm_Bfloat16_MxE2m1MxE4m3_Fp32_t128x16x256_cga1x1x1", "product", true],
    ["", "fmhaSm100aKernel_QkvE4m3OBfloat16H64PagedKvCausal", "attention", true],
    ["", "attn_fwd", "attention", true],
    ["", "igemm_fwd_gtcx3_nhwc_bf16_bx0", "convolution", true],
    ["", "vllm::_typeConvert<Half> vllm::fused_add_rms_norm_kernel", "normalisation", false],
    ["", "void at::native::distribution_elementwise_kernel<normal_kernel>", "elementwise", false],
    ["", "triton_poi_fused__scaled_dot_product_attention_mm_3", "elementwise", false],
    ["", "triton_per_fused_add_native_layer_norm_1", "normalisation", false],
    ["", "void at::native::cunn_SoftMaxForward<4, float>", "softmax", false],
    ["", "void at::native::reduce_kernel<512, 1>", "reduction", false],
    ["", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", "collective", false],
    ["", "my_kernel", "other", false],
    ["aten::convolution_backward", "volta_sgemm_64x64_nt", "convolution", false],
    ["aten::copy_", ELEMENTWISE, "copy", false],
    ["aten::index", ELEMENTWISE, "indexing", false],
    ["aten::addmm", ELEMENTWISE, "elementwise", false],
    ["aten::bmm", "my_kernel", "product", false],
  ];
  const r = new Recorder();
  for (const [op, name] of cases) {
    if (op) r.compute(op, {}, name, 10);
    else r.kernel(name, 10);
  }
  const columns = ["op", "name", "family", "tensor_cores"];
  const rows = await tableOf(r.bytes, "kernels", { sort: "start_ms", columns });
  assert.deepEqual(rows.map(Object.values), cases);
  const families = await tableOf(r.bytes, "kernel_families");
  assertNear(
    sum(families, (row) => row.device_ms),
    0.2,
  );
});

describe("peaks", () => {
  const peaksOf = async (device) => {
    const r = new Recorder(device);
    r.kernel(HALF_GEMM, 10);
    const [row] = await tableOf(r.bytes, "hardware");
    return [row.fp16_flops_per_s / 1e12, row.peak_bytes_per_s / 1e9].map(Math.round);
  };
  const amd = { computeMajor: 9, computeMinor: 4, warpSize: 64 };

  for (const [device, peaks] of [
    [{ name: "NVIDIA H800" }, [989, 3350]],
    [{ name: "NVIDIA H20" }, [148, 4000]],
    [{ name: "NVIDIA H200" }, [989, 4800]],
    [{ name: "NVIDIA L4" }, [121, 300]],
    [{ name: "NVIDIA L40S" }, [362, 864]],
    [{ name: "NVIDIA A10G" }, [70, 600]],
    [{ name: "NVIDIA B300 SXM6 AC" }, [2250, 8000]],
    [{ name: "NVIDIA A100-PG509-210", totalGlobalMem: 85e9 }, [312, 2039]],
    [{ name: "NVIDIA GeForce RTX 4090" }, [165, 1008]],
    [{ name: "AMD Instinct MI355X" }, [2517, 8000]],
    [{ name: "AMD Instinct MI250X/MI250", numSms: 110 }, [192, 1638]],
    [{ name: "AMD Instinct MI250X/MI250", numSms: 104 }, [181, 1638]],
    [{ name: "", numSms: 304, ...amd }, [1307, 5300]],
    [{ name: "AMD Instinct MI300X", numSms: 38, ...amd }, [163, 663]],
    [{ name: "NVIDIA A100-SXM4-40GB MIG 1g.5gb", numSms: 14 }, [40, 194]],
    [{ name: "NVIDIA H100 80GB HBM3 MIG 3g.40gb" }, [424, 1675]],
    [{ name: "NVIDIA RTX A1000" }, [0, 0]],
    [{ name: "NVIDIA T400" }, [0, 0]],
    [{ name: "NVIDIA GeForce RTX 4090 Laptop GPU" }, [0, 0]],
  ]) {
    test(`of ${JSON.stringify(device)}`, async () =>
      assert.deepEqual(await peaksOf(device), peaks));
  }

  test("every known device has a source, and is found by its own name", async () => {
    const devices = await cliJson(["table", "known_devices", "--json"]);
    assert.ok(devices.length > 50);
    await using(new Recorder().bytes, async (trace) => {
      for (const { name, source, fp16_flops_per_s, fp32_flops_per_s } of devices) {
        assert.ok(source.length > 10 && fp16_flops_per_s > fp32_flops_per_s, name);
        await trace.setHardware({ device: name });
        assert.equal((await trace.table("hardware")).rows[0].name, `${name} GPU`);
      }
    });
  });

  test("the user's figures win, until they are taken back", () =>
    using(misread("fp32-matmul-h100.json"), async (trace) => {
      const percentWith = async (choice) => {
        await trace.setHardware(choice);
        return Math.round((await trace.table("roofline")).rows[0].compute_percent);
      };
      assert.equal(await percentWith({ peakTeraflops: { fp32: 134 } }), 44);
      assert.equal(await percentWith({ device: "l40s" }), 65);
      assert.equal(await percentWith({}), 88);
      for (const wrong of [{ device: "Z9" }, { peakTeraflops: 0 }, { peakTeraflops: { f3: 1 } }])
        await assert.rejects(trace.setHardware(wrong), { code: "invalid-argument" });
    }));

  test("the command line takes them too", async () => {
    const args = ["table", "hardware", misread("attention.json"), "--json"];
    const [row] = await cliJson([...args, "--peak-tflops", "fp16=500,fp8=900", "--peak-gbps", "7"]);
    assert.deepEqual(
      [row.fp16_flops_per_s, row.fp8_flops_per_s, row.fp32_flops_per_s, row.peak_bytes_per_s],
      [500e12, 900e12, 67e12, 7e9],
    );
    assert.match((await runCli([...args, "--peaks-of", "Z9"])).stderr, /known_devices/);
  });

  test("JAX on AMD has the whole bandwidth", needsSharedProfiles, async () => {
    const [row] = await tableOf(sharedProfile("public/jax-mi300-2025-conv.xplane.pb"), "hardware");
    assert.equal(row.peak_bytes_per_s, 5300e9);
  });
});

describe("each op is rated at its own precision", () => {
  for (const [name, precision, teraflops, percent, onTensorCores] of [
    ["fp32-matmul-h100.json", "fp32", 67, 88, false],
    ["fp8-scaled-mm-h100.json", "fp8", 1979, 69, true],
  ]) {
    test(name, async () => {
      const [row] = await tableOf(misread(name), "roofline");
      assert.deepEqual(
        [row.precision, row.peak_flops_per_s / 1e12, Math.round(row.compute_percent)],
        [precision, teraflops, percent],
      );
      assert.equal((await tableOf(misread(name), "kernel_totals"))[0].tensor_cores, onTensorCores);
    });
  }

  test("grouped and scaled products and direct attention have FLOPs", async () => {
    const rows = await tableOf(misread("uncosted-ops.json"), "ops_by_shape");
    assert.deepEqual(
      rows.map(({ flops }) => flops > 0),
      Array(5).fill(true),
    );
  });

  test("a causal backward pass counts half", async () => {
    const rows = await tableOf(misread("attention.json"), "ops_by_shape");
    assertNear(rows.find(({ name }) => name.endsWith("_backward")).flops, 42.95e9);
  });

  test("32 bits are TF32 on NVIDIA's tensor cores, and stay 32 on AMD's", async () => {
    const precisionOn = async (device, kernel) => {
      const r = new Recorder(device);
      r.compute("aten::mm", inputs("float", SQUARE, SQUARE), kernel, 5000);
      return (await tableOf(r.bytes, "roofline"))[0].precision;
    };
    assert.equal(await precisionOn(undefined, "cutlass_80_tensorop_s1688gemm"), "tf32");
    assert.equal(await precisionOn(MI300X, "Cijk_Ailk_Bljk_SB_MT64x64x8_MI16x16x1"), "fp32");
  });

  test("under autocast, the inner call counts, and once", async () => {
    const r = new Recorder();
    r.op("aten::mm", inputs("float", SQUARE, SQUARE), () => {
      r.compute("aten::copy_", {}, ELEMENTWISE, 50);
      r.compute("aten::mm", inputs("c10::BFloat16", SQUARE, SQUARE), HALF_GEMM, 200);
    });
    const rows = await tableOf(r.bytes, "roofline");
    assert.deepEqual(
      rows.map((row) => [row.precision, row.self_ms]),
      [["fp16", 0.2]],
    );
  });
});

test("a step's FLOPs, its use of the peak, and the time with no cost model", async () => {
  const r = new Recorder();
  r.steps(4, () => {
    r.op("aten::mm", inputs("float", SQUARE, SQUARE), () => {
      r.compute("aten::copy_", {}, ELEMENTWISE, 1000);
      r.op("aten::mm", inputs("c10::Half", SQUARE, SQUARE), () => {
        r.kernel(HALF_GEMM, 400);
        r.kernel("splitKreduce_kernel", 100);
      });
    });
    r.compute("aten::mm", inputs("float", SQUARE, SQUARE), "ampere_sgemm_128x128_tn", 2500);
  });
  const [row] = await tableOf(r.bytes, "utilisation");
  assert.deepEqual([row.flops, row.uncosted_percent], [2 * SQUARE_FLOPS, 25]);
  assertNear(row.period_ms, 4, "the step", { share: 0.01 });
  const atPeakMs = 1e3 * (SQUARE_FLOPS / 989e12 + SQUARE_FLOPS / 67e12);
  assertNear(row.mfu_percent, (100 * atPeakMs) / row.period_ms);

  const { utilisation } = await using(r.bytes, (trace) => trace.explain());
  assertNear(utilisation[0].mfuPercent, row.mfu_percent);
  const { stdout } = await runCli(["explain", "-"], { input: r.bytes });
  assert.match(stdout, /274\.9 GFLOP at .* 54\.\d% of the peak \(MFU\); 25\.0% of op time has no/);
});

test("products with no count of FLOPs are told", async () => {
  const r = new Recorder();
  r.steps(3, () => {
    r.compute("aten::mm", inputs("c10::Half", SQUARE, SQUARE), HALF_GEMM, 300);
    r.compute("mine::experts", {}, "grouped_gemm", 700);
  });
  const { rows, notes } = await using(r.bytes, (trace) => trace.table("utilisation"));
  assert.equal(rows[0].uncosted_products_percent, 70);
  assert.match(notes[0], /real figures are higher/);
});

test("tensor cores on an MI300X and a B200", needsSharedProfiles, async () => {
  for (const [name, percent] of [
    ["mi300x-2025-bert-small", 74],
    ["b200-2026-eager-overlapping-kernels", 60],
  ]) {
    const rows = await tableOf(sharedProfile(`public/kineto-${name}.json.gz`), "kernel_totals");
    const onCores = sum(rows, (row) => (row.tensor_cores ? row.total_ms : 0));
    assertNear((100 * onCores) / sum(rows, (row) => row.total_ms), percent, name, { slack: 1 });
  }
});
