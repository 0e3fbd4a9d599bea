/** Programs that JAX compiles now, against what JAX says of them. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { open } from "tracelane";
import { python } from "../memory/support/snapshots.mjs";
import { tempDir } from "../support/temp.mjs";

const logdir = tempDir();
const programs = JSON.parse(python([join(import.meta.dirname, "compile_programs.py"), logdir]));
const trace = await open(logdir);
after(() => trace.close());

/** Without what is not printed: metadata, backend settings, and hints to the compiler. */
function instructionsOf(lines) {
  const hints =
    /, (metadata|backend_config|frontend_attributes|statistics|operand_layout_constraints)=.*|, (indices_are_sorted|unique_indices)=true|, type=[A-Z]+/g;
  return lines
    .filter((line) => /^ {2}(ROOT )?%/.test(line))
    .map((line) => line.replace(hints, ""))
    .sort();
}

for (const [program, { text, ...sizes }] of Object.entries(programs)) {
  test(`${program} has the instructions of as_text()`, async () => {
    const { lines } = await trace.programText({ program });
    const expected = instructionsOf(text.split("\n"));
    assert.ok(expected.length > 5);
    assert.deepEqual(instructionsOf(lines.map((line) => line.text)), expected);
  });

  test(`${program} has the sizes of memory_analysis()`, async () => {
    const { rows } = await trace.table("programs", {
      filter: `${program}(`,
      columns: Object.keys(sizes),
    });
    assert.deepEqual(rows, [sizes]);
  });
}

test("a training step's buffers have roles, scopes and lines", async () => {
  const query =
    "SELECT role, module, source, bytes FROM allocations WHERE program LIKE 'jit_train(%'";
  const { rows } = await trace.sql(query);
  const ofRole = (wanted) => rows.filter(({ role }) => role === wanted);
  assert.deepEqual(
    ofRole("parameter").map(({ bytes }) => bytes),
    Array(3).fill(128 * 128 * 4),
  );
  assert.deepEqual(
    ofRole("input").map(({ bytes }) => bytes),
    [256 * 128 * 4],
  );
  assert.ok(
    ofRole("activation").some(
      ({ module, source }) => /layer_0$/.test(module) && /compile_programs.py:\d+$/.test(source),
    ),
  );
});

test("an instruction has its sharding, and its stack from the innermost frame", async () => {
  const { rows } = await trace.sql(
    "SELECT sharding FROM instructions WHERE program LIKE 'jit_sharded(%' AND sharding != ''",
  );
  assert.match(rows[0].sharding, /^{devices=\[2,1\]/);
  const [{ name }] = (await trace.table("instructions", { filter: "jit_train( layer_1 tanh" }))
    .rows;
  const { stack } = await trace.instruction({ program: "jit_train", instruction: name });
  assert.deepEqual(
    stack.slice(0, 2).map((frame) => frame.split(":").at(-1)),
    ["loss", "train"],
  );
});

test("a loop opens in place, with its body and its condition", async () => {
  const { rows } = await trace.sql(
    "SELECT name FROM instructions WHERE opcode = 'while' AND program LIKE 'jit_loops(%'",
  );
  const choice = { program: "jit_loops", instruction: rows[0].name };
  const { nodes } = await trace.programGraph({ ...choice, open: [choice.instruction] });
  const inside = nodes
    .filter((node) => node.inside === choice.instruction)
    .map(({ computation }) => computation);
  assert.deepEqual(new Set(inside), new Set((await trace.instruction(choice)).called));
});
