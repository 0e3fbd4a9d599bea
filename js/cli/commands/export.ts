import { type Command, Option } from "commander";
import { type ExportFormat, TracelaneError } from "../../engine/index.js";
import { addScopeFlags, parseCount, type ScopeFlags, scopeOf } from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { refuseToOverwriteInput, writeOutput } from "../output-file.js";

interface Flags extends LoadFlags, ScopeFlags {
  output: string;
  format?: ExportFormat;
  resolution?: number;
  gzip?: boolean;
  runLabel?: string;
  table?: string;
}

function formatOfName(name: string): ExportFormat {
  if (/\.xplane\.pb(\.gz)?$/i.test(name)) return "xspace";
  return /\.parquet(\.gz)?$/i.test(name) ? "parquet" : "json";
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { output, resolution, derived, runLabel, table } = flags;
  const {
    format = table === undefined ? formatOfName(output) : "parquet",
    gzip = /\.gz$/i.test(output),
  } = flags;
  if (output === "-" && process.stdout.isTTY && (gzip || format !== "json")) {
    const message = "That export is binary. Redirect it, or name a file with -o.";
    throw new TracelaneError("invalid-argument", message);
  }
  await withTrace(paths, flags, async (trace) => {
    refuseToOverwriteInput(output, paths, trace);
    const scope = await scopeOf(trace, flags);
    const pieces = trace.export({ ...scope, format, gzip, resolution, derived, runLabel, table });
    await writeOutput(output, pieces);
  });
}

export function register(program: Command): void {
  const formatHelp = "default: xspace for a .xplane.pb name, parquet for .parquet, else json";
  const command = program
    .command("export")
    .description("write events as Chrome JSON, XSpace or Parquet")
    .argument("<path...>", PATHS_HELP)
    .requiredOption("-o, --output <file>", "where to write; - is standard output")
    .addOption(new Option("--format <format>", formatHelp).choices(["json", "xspace", "parquet"]))
    .option("--gzip", "compress (default for a .gz name)")
    .option("--table <name>", "write this table as Parquet, such as steps or kernels")
    .option("--run-label <text>", "what Parquet's run column holds (default: the run's name)")
    .option("--resolution <n>", "keep the longest event of about n buckets per row", parseCount);
  addLoadFlags(addScopeFlags(command)).action(run);
}
