import type { Command } from "commander";
import { setTimeout as sleep } from "node:timers/promises";
import type { CaptureClient, MonitorOptions, MonitorSample, Spread } from "../../capture/index.js";
import { withProxy } from "../capture/proxy.js";
import { parseCount, parsePositiveCount } from "../flags.js";
import { onInterrupts } from "../interrupts.js";
import { print } from "../report.js";
import { safeLines, safeText } from "../text.js";

const DEFAULT_WINDOW_MS = 1000;

interface Flags extends Pick<MonitorOptions, "level" | "timestamp"> {
  durationMs: number;
  count?: number;
  json?: boolean;
}

/** The server's own text, or else its figures. */
function describe(sample: MonitorSample): string {
  if (sample.text.trim()) return safeLines(sample.text.trimEnd());
  const spread = (figure: Spread | null, unit: string) =>
    figure && `${figure.average}${unit} (${figure.min} to ${figure.max})`;
  const percent = (figure: number | null) => (figure === null ? null : `${figure}%`);
  const figures = Object.entries({
    "matrix units": percent(sample.matrixUnitUtilizationPercent),
    idle: percent(sample.deviceIdlePercent),
    step: spread(sample.stepTimeMs, " ms"),
    infeed: spread(sample.infeedPercent, "%"),
  }).flatMap(([label, figure]) => (figure === null ? [] : `${label} ${figure}`));
  return figures.join(", ") || "Nothing was measured in this window.";
}

async function printSamples(client: CaptureClient, target: string, flags: Flags) {
  const { count = Infinity, json, ...options } = flags;
  const interrupt = new AbortController();
  const { signal } = interrupt;
  const restoreSignals = onInterrupts(() => interrupt.abort());
  try {
    for (let taken = 1; taken <= count; taken++) {
      const nextMs = performance.now() + options.durationMs;
      const sample = await client.monitor({ ...options, target, signal });
      print(json ? safeText(JSON.stringify(sample)) : describe(sample));
      // A server that answers at once must not be asked in a busy loop.
      if (taken < count) await sleep(Math.max(nextMs - performance.now(), 0), null, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    restoreSignals();
  }
}

export function register(program: Command): void {
  program
    .command("monitor")
    .description("print a Cloud TPU's utilization until Ctrl-C")
    .argument("<address>", "its profiler server")
    .option("--level <n>", "1 utilization (default), 2 also device and step details", parseCount)
    .option("--duration-ms <ms>", "each sample's window", parsePositiveCount, DEFAULT_WINDOW_MS)
    .option("--count <n>", "end after this many samples", parsePositiveCount)
    .option("--timestamp", "have the server put the time in its text")
    .option("--json", "print a line of JSON for each sample")
    .action((target: string, flags: Flags) =>
      // Monitoring writes nothing, so any logdir will do.
      withProxy({ logdir: ".", allowTargets: [target] }, (proxy) =>
        printSamples(proxy, target, flags),
      ),
    );
}
