import { type Command, Option } from "commander";
import type { ToolOptions } from "../../engine/index.js";
import { parseCount } from "../flags.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { printJson } from "../report.js";

interface Flags extends LoadFlags, Pick<ToolOptions, "groupBy"> {
  csv?: boolean;
  table?: number;
}

export function register(program: Command): void {
  const groupBy = new Option("--group-by <what>", "the levels of op_profile's tree");
  const table = new Option("--table <n>", "print this table as CSV, counting from 0");
  const command = program
    .command("tool")
    .description("run one analysis, such as kernel_stats, and print it as JSON or CSV")
    .argument("<name>", "the tool; `tracelane info` lists them")
    .argument("<path...>", PATHS_HELP)
    .option("--csv", "print the tool's main table as CSV")
    .addOption(table.argParser(parseCount).implies({ csv: true }))
    .addOption(groupBy.choices(["program", "category", "provenance"]));
  addLoadFlags(addHardwareFlags(command)).action((name: string, paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const options = { groupBy: flags.groupBy, table: flags.table };
      if (flags.csv) process.stdout.write(await trace.toolCsv(name, options));
      else printJson(await trace.tool(name, options));
      const reason = (await trace.tools()).find((tool) => tool.name === name)?.reason;
      if (reason) console.error(`${name} has nothing to show. ${reason}`);
    }),
  );
}
