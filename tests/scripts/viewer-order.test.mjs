import assert from "node:assert/strict";
import { test } from "node:test";
import { orderViolations } from "../../scripts/lint/viewer-order.mjs";

const cases = [
  ["shell/a.ts", 'await import("../pages/b.js");\nimport "./c.js";', 0],
  ["element.ts", 'import type { Shell } from "./shell/shell.js";', 0],
  ["state/a.ts", 'import { open } from "../../engine/index.js";\nimport "lit";', 0],
  ["pages/a.ts", 'import type { Shell } from "../shell/shell.js";', 1],
  ["pages/tools/a.ts", 'import "../chart.js";\nimport "../../dialogs/dialog.js";', 1],
  ["ui/a.ts", 'await import("../timeline/b.js");', 1],
  ["shell/a.ts", 'export * from "../element.js";', 1],
  ["new/a.ts", "", 1],
];

for (const [file, text, count] of cases) {
  test(`${file} with ${JSON.stringify(text)} has ${count} violations`, () => {
    assert.equal(orderViolations(`js/viewer/${file}`, text).length, count);
  });
}
