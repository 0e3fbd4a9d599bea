import type { Command } from "commander";
import type { EventSummary, SearchResult, Trace } from "../../engine/index.js";
import {
  addNarrowingFlags,
  addScopeFlags,
  type NarrowingFlags,
  narrowingOf,
  parseCount,
  type ScopeFlags,
  scopeOf,
} from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { formatCount, formatDuration, textTable } from "../text.js";

interface Flags extends LoadFlags, ScopeFlags, NarrowingFlags {
  limit: number;
  offset: number;
  json?: boolean;
}

async function describe(trace: Trace, { total, hits }: SearchResult, flags: Flags) {
  const count = `${formatCount(total)} ${total === 1 ? "event matches" : "events match"}`;
  if (hits.length === 0) return count;
  const { hosts } = trace.info;
  const tracks = flags.derived ? await trace.tracks() : trace.info.tracks;
  function place(hit: EventSummary): string {
    const track = tracks.find(({ id }) => id === hit.track);
    return (hosts.length > 1 ? `${hosts[track?.host ?? 0]?.name}: ` : "") + track?.name;
  }
  const table = textTable(
    [
      { title: "Id", align: "right", cell: (hit) => String(hit.id) },
      { title: "Start (ms)", align: "right", cell: (hit) => hit.startMs.toFixed(6) },
      { title: "Duration", align: "right", cell: (hit) => formatDuration(hit.durationMs) },
      { title: "Track", cell: place },
      { title: "Name", cell: (hit) => hit.name },
    ],
    hits,
  );
  const shown = hits.length < total ? `; ${hits.length} shown (see --limit and --offset)` : "";
  return `${table}\n\n${count}${shown}`;
}

export function register(program: Command): void {
  const command = program
    .command("search")
    .description("find events by name, in time order")
    .argument("<text>", "part of a name, in any case")
    .argument("<path...>", PATHS_HELP)
    .option("--limit <n>", "the most hits to list", parseCount, 100)
    .option("--offset <n>", "how many hits to skip", parseCount, 0)
    .option("--json", "print JSON");
  addLoadFlags(addScopeFlags(addNarrowingFlags(command))).action(
    (text: string, paths: string[], flags: Flags) =>
      withTrace(paths, flags, async (trace) => {
        const { limit, offset } = flags;
        const scope = { ...(await scopeOf(trace, flags)), ...narrowingOf(flags) };
        const result = await trace.search(text, { ...scope, limit, offset });
        if (flags.json) printJson({ total: result.total, hits: result.hits });
        else print(await describe(trace, result, flags));
      }),
  );
}
