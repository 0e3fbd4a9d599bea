/** npm run format -- [PATH...]: rewrites files with clang-format, Prettier and Ruff. */

import { formatWithRuff, isCheckedPython } from "./lint/python.mjs";
import { ensureTools } from "./setup/tools.mjs";
import { isCpp, isForPrettier, projectFiles } from "./setup/files.mjs";
import { ensureNodeModules } from "./setup/node-modules.mjs";
import { main, run } from "./setup/process.mjs";

await main(() => {
  const files = projectFiles(process.argv.slice(2));
  if (files.some(isCpp)) {
    ensureTools("clang-format");
    run("clang-format", ["-i", ...files.filter(isCpp)]);
  }
  if (files.some(isForPrettier)) {
    ensureNodeModules();
    const options = ["--write", "--log-level=warn"];
    run("node_modules/.bin/prettier", [...options, ...files.filter(isForPrettier)]);
  }
  if (files.some(isCheckedPython)) formatWithRuff(files.filter(isCheckedPython));
});
