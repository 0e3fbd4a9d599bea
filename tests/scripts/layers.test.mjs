import assert from "node:assert/strict";
import { test } from "node:test";
import { layerViolations } from "../../scripts/lint/layers.mjs";

const cases = [
  ["core/query/a.cc", '#include "core/store/trace.h"\n#include <vector>', 0],
  ["core/store/a.cc", '#include "core/query/scope.h"', 1],
  ["core/store/a.cc", '#include "../query/scope.h"', 1],
  ["core/import/a.cc", "#include <emscripten/bind.h>\n#include <fstream>", 2],
  ["core/new/a.cc", "", 1],
  ["core/model/a.cc", '#include "core/analysis/needs.h"', 1],
  ["core/analysis/a.cc", '#include "core/xprof/tool.h"', 1],
  ["core/dialects/a.cc", '#include "core/model/roles.h"', 1],
  ["core/model/a.cc", 'trace.arg(event, "a new key");', 1],
  ["core/model/a.cc", 'trace.strings.find("correlation");', 1],
  ["core/analysis/a.cc", 'if (name.starts_with("ProfilerStep#")) return;', 1],
  ["core/analysis/a.cc", 'constexpr auto kName = "aten::mm";', 1],
  ["core/dialects/a.cc", 'trace.arg(event, "Input Dims");', 0],
  ["core/analysis/a.cc", 'table.text("grid", "Grid", &Row::grid);  // as "aten::mm" has', 0],
  ["core/query/a.cc", "const Block block(leaf);", 1],
  ["core/model/a.cc", "field.bits(event.payload);", 1],
  ["core/model/a.h", "struct Kept {\n  Event longest;\n};", 1],
  ["core/store/a.cc", "const Block block(leaf);", 0],
  ["proxy/a.cc", '#include "core/base/text.h"', 1],
  ["js/viewer/ui/a.ts", 'import { a } from "../../engine/api.js";\nimport "lit";', 0],
  ["js/engine/a.ts", 'export * from "../viewer/index.js";', 1],
  ["js/engine/a.ts", 'await import("../cli/text.js");', 1],
  ["js/viewer/a.ts", 'import fs from "node:fs";', 1],
  ["demo/a.ts", 'import "tracelane/viewer";\nimport "./b.js";', 0],
  ["demo/a.ts", 'import type { A } from "../js/engine/api.js";', 1],
];

for (const [file, text, count] of cases) {
  test(`${file} with ${JSON.stringify(text)} has ${count} violations`, () => {
    assert.equal(layerViolations(file, text).length, count);
  });
}
