import type { Command } from "commander";
import { addRangeFlags, type ScopeFlags, scopeOf } from "../flags.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { refuseToOverwriteInput, writeOutput } from "../output-file.js";
import { withProgress } from "../progress-bar.js";
import { formatBytes, safeText } from "../text.js";

interface Flags extends LoadFlags, ScopeFlags {
  output: string;
  title?: string;
  dryRun?: boolean;
}

function run(paths: string[], flags: Flags): Promise<void> {
  return withTrace(paths, flags, async (trace) => {
    const { output, title } = flags;
    refuseToOverwriteInput(output, paths, trace);
    const scope = await scopeOf(trace, flags);
    const { contents, file } = await withProgress(trace, trace.report({ ...scope, title }));
    const lines = contents.map((sentence) => `- ${safeText(sentence)}`);
    console.error([`The report takes ${formatBytes(file.size)}, and holds:`, ...lines].join("\n"));
    if (!flags.dryRun) await writeOutput(output, file.stream());
  });
}

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("write one HTML file to share: the findings, and the viewer with the profile")
    .argument("<path...>", PATHS_HELP)
    .option("-o, --output <file>", "where to write; - is standard output", "report.html")
    .option("--title <text>", "its heading (default: the run's name)")
    .option("--dry-run", "only say how large it would be, and what it would hold");
  addLoadFlags(addHardwareFlags(addRangeFlags(command))).action(run);
}
