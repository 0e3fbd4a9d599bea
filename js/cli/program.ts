import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import * as cache from "./commands/cache.js";
import * as capture from "./commands/capture.js";
import * as diff from "./commands/diff.js";
import * as event from "./commands/event.js";
import * as explain from "./commands/explain.js";
import * as exporting from "./commands/export.js";
import * as hlo from "./commands/hlo.js";
import * as info from "./commands/info.js";
import * as monitor from "./commands/monitor.js";
import * as report from "./commands/report.js";
import * as search from "./commands/search.js";
import * as serve from "./commands/serve.js";
import * as sql from "./commands/sql.js";
import * as table from "./commands/table.js";
import * as tool from "./commands/tool.js";
import * as top from "./commands/top.js";
import * as whatIf from "./commands/what-if.js";

/** In the order of the help. */
const commands = [
  serve,
  info,
  explain,
  whatIf,
  table,
  sql,
  event,
  hlo,
  top,
  search,
  tool,
  diff,
  report,
  exporting,
  capture,
  monitor,
  cache,
];

export function createProgram(): Command {
  const program = new Command("tracelane")
    .description("View, analyse and compare JAX, TensorFlow and PyTorch profiles.")
    .version(manifest.version)
    .showHelpAfterError("Add --help to see how to call it.")
    .exitOverride();
  for (const command of commands) command.register(program);
  return program;
}
