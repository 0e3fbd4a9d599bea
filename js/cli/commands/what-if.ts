import { type Command, InvalidArgumentError, Option } from "commander";
import type { Freed, Prediction, Scale } from "../../engine/index.js";
import { parseNumber } from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { formatDuration, safeText } from "../text.js";

const FREED: Freed[] = ["launches", "host", "input", "communication", "late-rank"];

interface Flags extends LoadFlags {
  scale?: Scale[];
  free?: Freed[];
  by?: Scale["by"];
  step?: string;
  json?: boolean;
}

/** A name may hold an equals sign itself. */
function parseScale(text: string, earlier: Scale[] = []): Scale[] {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as TEXT=FACTOR, such as attention=0.5.");
  return [...earlier, { match: text.slice(0, at), factor: parseNumber(text.slice(at + 1)) }];
}

function parseFreed(text: string, earlier: Freed[] = []): Freed[] {
  const freed = FREED.find((name) => name === text);
  if (!freed) throw new InvalidArgumentError(`It must be one of ${FREED.join(", ")}.`);
  return [...earlier, freed];
}

function describe({
  summary,
  step,
  baselineMs,
  predictedMs,
  gainMs,
  limit,
  assumptions,
}: Prediction) {
  if (predictedMs === null || gainMs === null) return safeText(summary);
  const percent = baselineMs > 0 ? ` (${Math.abs((100 * gainMs) / baselineMs).toFixed(1)}%)` : "";
  const lines = [
    summary,
    "",
    `  Step       ${step ?? "the whole profile"}`,
    `  Recorded   ${formatDuration(baselineMs)}`,
    `  Predicted  ${formatDuration(predictedMs)}`,
    `  ${gainMs < 0 ? "Loss" : "Gain"}       ${formatDuration(Math.abs(gainMs))}${percent}`,
    ...(limit
      ? [`  Limit      ${limit.reason}${limit.event ? `, most of all "${limit.event.name}"` : ""}`]
      : []),
    "",
    "It assumes:",
    ...assumptions.map((sentence) => `- ${sentence}`),
  ];
  return lines.map((line) => safeText(line)).join("\n");
}

export function register(program: Command): void {
  const by = new Option("--by <what>", "match whole names of this kind only");
  const command = program
    .command("what-if")
    .description("predict a step's time with some of its work made faster, slower or free")
    .argument("<path...>", PATHS_HELP)
    .option(
      "--scale <text=factor>",
      "multiply the time of the kernels, ops, modules or functions with the text in their name; repeatable",
      parseScale,
    )
    .addOption(by.choices(["name", "op", "module", "family", "source"]))
    .option("--free <what>", `${FREED.join(", ")}; repeatable`, parseFreed)
    .option("--step <name|number>", "the step to predict (default: the typical one)")
    .option("--json", "print JSON");
  addLoadFlags(command).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const scale = flags.scale?.map((given) => ({ ...given, by: flags.by }));
      const prediction = await trace.whatIf({ scale, free: flags.free, step: flags.step });
      if (flags.json) printJson(prediction);
      else print(describe(prediction));
    }),
  );
}
