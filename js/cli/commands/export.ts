import { type Command, Option } from "commander";
import { once } from "node:events";
import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type ExportFormat, type Trace, TracelaneError } from "../../engine/index.js";
import { writeAtomically } from "../atomic-file.js";
import { addScopeFlags, parseCount, type ScopeFlags, scopeOf } from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { ProgressBar } from "../progress-bar.js";
import { formatBytes, safeText } from "../text.js";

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

function identityOf(path: string): string | null {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : null;
  } catch {
    return null;
  }
}

/** Compares files rather than names, since links give one file many names. */
function refuseToOverwriteInput(output: string, paths: string[], trace: Trace): void {
  const target = identityOf(output);
  // A file found in a folder is named from that folder's parent, and may lie inside an archive.
  const found = trace.info.hosts.flatMap(({ file }) => {
    const parts = file.split("/");
    const prefixes = parts.map((_, i) => parts.slice(0, i + 1).join("/"));
    return paths.flatMap((path) => prefixes.map((prefix) => join(dirname(resolve(path)), prefix)));
  });
  const named = paths.map((path) => (path === "-" ? "/dev/stdin" : path));
  if (target !== null && [...named, ...found].some((path) => identityOf(path) === target)) {
    const message = `${output} is one of the inputs. Choose another name for the export.`;
    throw new TracelaneError("invalid-argument", message);
  }
}

async function writeToStdout(pieces: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const piece of pieces) {
    if (!process.stdout.write(piece)) await once(process.stdout, "drain");
  }
}

async function writeToFile(path: string, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  const bar = new ProgressBar();
  let sizeBytes = 0;
  async function* counted() {
    for await (const piece of pieces) {
      bar.show(`writing ${formatBytes((sizeBytes += piece.length))}`, null);
      yield piece;
    }
  }
  await writeAtomically(path, counted()).finally(() => bar.clear());
  console.error(`Wrote ${formatBytes(sizeBytes)} to ${safeText(path)}`);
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
    if (output !== "-") refuseToOverwriteInput(output, paths, trace);
    const scope = await scopeOf(trace, flags);
    const pieces = trace.export({ ...scope, format, gzip, resolution, derived, runLabel, table });
    await (output === "-" ? writeToStdout(pieces) : writeToFile(output, pieces));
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
