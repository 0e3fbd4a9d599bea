/**
 * npm run build -- [wasm] [js] [site] [report] [licenses] [proxy] [types] [--quick]   parts of the product; all by default
 * npm run build -- wheel [--python VERSION]                the Python package, after the rest; prints its path
 * npm run build -- native|sanitize|fuzz [TARGET...]       native C++; prints the build folder
 * npm run build -- emscripten TARGET...                   other Wasm targets, likewise
 */

import { parseArgs } from "node:util";
import { compile, configureNative, configureWasm, writeCompileCommands } from "./build/cmake.mjs";
import { buildProduct, steps } from "./build/steps.mjs";
import { ensureNodeModules } from "./setup/node-modules.mjs";
import { main, ScriptError } from "./setup/process.mjs";

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { quick: { type: "boolean" }, python: { type: "string" } },
  });
  const [kind, ...targets] = positionals;
  if (kind === "native" || kind === "sanitize" || kind === "fuzz") {
    const tree = configureNative(kind);
    console.log(compile(tree, targets));
    if (kind === "native") writeCompileCommands([tree]);
  } else if (kind === "emscripten") {
    ensureNodeModules();
    console.log(compile(await configureWasm(values), targets));
  } else if (kind === "wheel") {
    await buildProduct(["wasm", "js", "report", "licenses"], values);
    console.log(await (await import("./build/wheel.mjs")).buildWheel(values.python));
  } else {
    const unknown = positionals.find((name) => !(name in steps));
    const known = [...Object.keys(steps), "wheel", "native", "sanitize", "fuzz", "emscripten"].join(
      ", ",
    );
    if (unknown) throw new ScriptError(`Cannot build "${unknown}". Choose from: ${known}`);
    await buildProduct(kind ? positionals : undefined, values);
  }
});
