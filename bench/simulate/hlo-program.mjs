/** Writes an HloProto of any size: a chain of fusions, each of which squares and negates a vector. */

import Pbf from "pbf";

const F32 = 11;
const INSTRUCTIONS_PER_FUSION = 4;

/** @typedef {{name: string, opcode: string, operands?: number[], calls?: number, scope?: string}} Step */

/** @type {(out: Pbf, field: number, write: () => void) => void} */
const message = (out, field, write) => out.writeMessage(field, write, null);

/** Ids carry their computation's in the upper half, as XLA's do. */
const idOf = (/** @type {number} */ computation, /** @type {number} */ place) =>
  computation * 2 ** 32 + place;

/** @type {(out: Pbf, id: number, name: string, steps: Step[]) => void} */
function writeComputation(out, id, name, steps) {
  message(out, 3, () => {
    out.writeStringField(1, name);
    for (const [place, { name, opcode, operands = [], calls, scope }] of steps.entries()) {
      message(out, 2, () => {
        out.writeStringField(1, name);
        out.writeStringField(2, opcode);
        message(out, 3, () => {
          out.writeVarintField(2, F32);
          out.writePackedVarint(3, [1024]);
        });
        if (scope) message(out, 7, () => out.writeStringField(2, scope));
        if (calls) out.writeStringField(11, "kLoop");
        out.writeVarintField(35, idOf(id, place));
        out.writePackedVarint(
          36,
          operands.map((operand) => idOf(id, operand)),
        );
        if (calls) out.writePackedVarint(38, [calls]);
      });
    }
    out.writeVarintField(5, id);
    out.writeVarintField(6, idOf(id, steps.length - 1));
  });
}

/**
 * @param {number} instructions About how many it has.
 * @param {string} scope The name scope of each fusion.
 */
export function chainProgram(instructions, scope = "jit(chain)/layer") {
  const count = Math.ceil(instructions / INSTRUCTIONS_PER_FUSION);
  const out = new Pbf();
  message(out, 1, () => {
    out.writeStringField(1, "jit_chain");
    out.writeStringField(2, "main");
    /** @type {Step[]} */
    const chain = [{ name: "x", opcode: "parameter" }];
    for (let i = 1; i <= count; i++) {
      writeComputation(out, i, `fused.${i}`, [
        { name: `p.${i}`, opcode: "parameter" },
        { name: `square.${i}`, opcode: "multiply", operands: [0, 0] },
        { name: `negate.${i}`, opcode: "negate", operands: [1] },
      ]);
      chain.push({
        name: `fusion.${i}`,
        opcode: "fusion",
        operands: [i - 1],
        calls: i,
        scope: `${scope}_${i}/neg`,
      });
    }
    writeComputation(out, count + 1, "main", chain);
    out.writeVarintField(5, 7);
  });
  return out.finish();
}
