import { type Command, Option } from "commander";
import { explanationMarkdown, explanationText } from "../explain-report.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { withProgress } from "../progress-bar.js";
import { print, printJson } from "../report.js";

interface Flags extends LoadFlags {
  json?: boolean;
  markdown?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("explain")
    .description("say where the steps' time goes, what was slow, and what to try")
    .argument("<path...>", PATHS_HELP)
    .option("--json", "print JSON")
    .addOption(
      new Option("--markdown", "print Markdown, with each finding's query").conflicts("json"),
    );
  addLoadFlags(addHardwareFlags(command)).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const explanation = await withProgress(trace, trace.explain());
      if (flags.json) printJson(explanation);
      else print(flags.markdown ? explanationMarkdown(explanation) : explanationText(explanation));
    }),
  );
}
