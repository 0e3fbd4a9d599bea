import type { Command } from "commander";
import { cacheUsage, clearCache } from "../../engine/index.js";
import { print } from "../report.js";
import { counted, safeLines } from "../text.js";

async function run(flags: { clear?: boolean; json?: boolean }): Promise<void> {
  const usage = await (flags.clear ? clearCache() : cacheUsage());
  const { folder, entries, sizeBytes } = usage;
  if (flags.json) return print(JSON.stringify(usage));
  if (folder === null) return print("The cache is off, or its folder is not yours alone.");
  const profiles = counted(entries, "profile");
  print(safeLines(`${profiles}, ${Math.ceil(sizeBytes / 2 ** 20)} MiB, in ${folder}`));
}

export function register(program: Command): void {
  program
    .command("cache")
    .description("say how much is kept so that large profiles reopen at once")
    .option("--clear", "remove all of it")
    .option("--json", "print JSON")
    .action(run);
}
