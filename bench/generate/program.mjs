/** The model that a generated job trains: a tree of scopes over ops, the same in every step. */

import { seededRandom } from "./random.mjs";

/**
 * @typedef {{kind: "op", name: string, operation: string, kernel: string, shapes: number[][],
 *   hostNs: number, deviceNs: number, innerCalls: number, allocates: boolean}} Op
 * @typedef {{kind: "scope", name: string, children: (Op | Scope)[]}} Scope
 */

const OPERATIONS = "addmm bmm mm conv2d softmax layer_norm gelu add mul sum copy_ cat".split(" ");
const MODULES = "Block Attention Mlp Norm Linear Conv Residual Expert".split(" ");
const KERNEL_FAMILIES = [
  "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n_tilesize128x128x64_warpgroupsize1x1x1_execute_kernel",
  "void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<c10::BFloat16>, std::array<char*, 3ul> >(int, at::native::CUDAFunctor_add<c10::BFloat16>, std::array<char*, 3ul>)",
  "triton_poi_fused_add_mul_native_layer_norm",
  "loop_convert_fusion",
];
const DEEPEST_SCOPE = 7;

/**
 * @param {number} opCount
 * @param {number} seed
 * @returns {Scope}
 */
export function randomProgram(opCount, seed) {
  const random = seededRandom(seed);
  const below = (/** @type {number} */ bound) => Math.floor(random() * bound);
  const pick = (/** @type {string[]} */ list) => String(list[below(list.length)]);
  let serial = 0;

  /** @returns {Op} */
  function op(/** @type {string} */ parent) {
    const operation = pick(OPERATIONS);
    const [rows, inner, columns] = [64 << below(4), 256 << below(4), 256 << below(4)];
    return {
      kind: "op",
      name: `${parent}/${operation}_${serial++}`,
      operation,
      kernel: `${pick(KERNEL_FAMILIES)}_${below(300)}`,
      shapes: [
        [rows, inner],
        [inner, columns],
      ],
      hostNs: 2000 + below(6000),
      deviceNs: Math.round(2000 * 60 ** random()),
      innerCalls: below(3),
      allocates: random() < 0.1,
    };
  }

  /** @returns {Scope} */
  function scope(/** @type {number} */ ops, /** @type {number} */ depth) {
    const name = `${pick(MODULES)}_${serial++}`;
    const children = [];
    for (let left = ops; left > 0;) {
      const share = depth === DEEPEST_SCOPE ? 1 : Math.min(left, 1 + below(ops / 2));
      children.push(share < 3 ? op(name) : scope(share, depth + 1));
      left -= share < 3 ? 1 : share;
    }
    return { kind: "scope", name, children };
  }

  return scope(opCount, 1);
}
