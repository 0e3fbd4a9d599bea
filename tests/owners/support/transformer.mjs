import { H100, HALF_GEMM, inputs, Recorder } from "./recorder.mjs";

/** Four steps of two layers, with each maker's own kernels. `detailed` records stacks and shapes. */
export function transformer({ device = H100, attentionUs = 100, detailed = true } = {}) {
  const r = new Recorder(device);
  const isAmd = device !== H100;
  const module = (name, body) =>
    detailed ? r.module(name, () => r.frame("model.py(9): forward", body)) : body();
  const shapes = (...dims) => (detailed ? inputs("c10::Half", ...dims) : {});
  const attend = () =>
    r.op("aten::scaled_dot_product_attention", shapes([1, 8, 64, 64]), () => {
      if (isAmd) r.compute("aten::_efficient_attention_forward", {}, "attn_fwd", attentionUs);
      else r.compute("aten::_flash_attention_forward", {}, "flash_fwd_kernel", attentionUs);
    });
  const project = () =>
    r.op("aten::linear", shapes([64, 512], [512, 512]), () => {
      const kernel = isAmd ? "Cijk_Alik_Bljk_MI16x16x1" : HALF_GEMM;
      r.compute("aten::mm", shapes([65536, 512], [512, 512]), kernel, 200);
    });
  const layer = (i) =>
    module(`Layer_${i}`, () => {
      module(`Linear_${i}`, project);
      module(`Attention_${i}`, attend);
    });
  return r.steps(4, () => [0, 1].forEach(layer)).bytes;
}
