import { type Command, InvalidArgumentError, Option } from "commander";
import { createInterface } from "node:readline";
import type { Capture, CaptureOptions, CaptureStatus } from "../../capture/index.js";
import { parseSetting, type Settings } from "../../capture/settings.js";
import { messageOf } from "../../engine/errors.js";
import { CaptureProgress } from "../capture/progress.js";
import { withProxy } from "../capture/proxy.js";
import { printSummary } from "../capture/summary.js";
import { parseCount, parsePositiveCount } from "../flags.js";
import { onInterrupts } from "../interrupts.js";
import { printJson } from "../report.js";

interface Flags extends Omit<CaptureOptions, "targets" | "advancedConfiguration"> {
  logdir: string;
  remoteLogdir?: string;
  set?: Settings;
  snapshotEveryMs?: number;
  json?: boolean;
}

function splitList(text: string): string[] {
  return text.split(",").filter(Boolean);
}

function addSetting(text: string, earlier: Settings = {}): Settings {
  const setting = parseSetting(text);
  if (!setting) throw new InvalidArgumentError("It must be KEY=VALUE.");
  return { ...earlier, ...setting };
}

/** Calls `take` at each Enter on a terminal, and at the interval. The result ends both. */
function scheduleSnapshots(take: () => Promise<void>, intervalMs?: number): () => void {
  let isTaking = false;
  function takeUnlessBusy(): void {
    if (isTaking) return;
    isTaking = true;
    void take().finally(() => (isTaking = false));
  }
  const timer = intervalMs === undefined ? undefined : setInterval(takeUnlessBusy, intervalMs);
  const keys = process.stdin.isTTY ? createInterface(process.stdin) : undefined;
  keys?.on("line", takeUnlessBusy);
  return () => {
    clearInterval(timer);
    keys?.close();
  };
}

async function follow(capture: Capture, flags: Flags): Promise<CaptureStatus> {
  const progress = new CaptureProgress(!flags.json);
  async function send(request: "stop" | "cancel" | "snapshot"): Promise<void> {
    await capture[request]().catch((error) => progress.say(messageOf(error)));
  }
  const endSnapshots = capture.status.continuous
    ? scheduleSnapshots(() => send("snapshot"), flags.snapshotEveryMs)
    : undefined;
  const restoreSignals = onInterrupts(
    () => {
      endSnapshots?.();
      progress.say("Stopping, and keeping the data so far. Another Ctrl-C drops it.");
      void send("stop");
    },
    () => void send("cancel"),
  );
  try {
    return await capture.wait({ onProgress: (status) => progress.show(status) });
  } finally {
    endSnapshots?.();
    restoreSignals();
  }
}

async function run(addresses: string[], flags: Flags): Promise<void> {
  const { logdir, remoteLogdir, set, snapshotEveryMs, json, ...options } = flags;
  // A comma after the question mark belongs to a file's name.
  const targets = addresses.flatMap((text) => (text.includes("?") ? text : splitList(text)));
  if (snapshotEveryMs !== undefined) options.continuous = true;
  const status = await withProxy({ logdir, remoteLogdir, allowTargets: targets }, async (proxy) =>
    follow(await proxy.start({ ...options, targets, advancedConfiguration: set }), flags),
  );
  if (status.hosts.some(({ phase }) => phase !== "saved")) process.exitCode = 1;
  if (json) printJson(status);
  else await printSummary(status, logdir);
}

export function register(program: Command): void {
  const duration = new Option("--duration-ms <ms>", "how long to record (default: 2000)")
    .argParser(parsePositiveCount)
    .conflicts(["continuous", "snapshotEveryMs"]);
  program
    .command("capture")
    .description("record a profile from a running job; Ctrl-C stops and keeps the data")
    .argument("<address...>", "profiler servers, such as localhost:9999 or grpc+ssl://host:8466")
    .requiredOption("--logdir <dir>", "where to save the run")
    .addOption(duration)
    .option("--delay-ms <ms>", "wait before recording", parseCount)
    .option("--attempts <n>", "tries if empty, busy or unreachable (default: 3)", parseCount)
    .option("--continuous", "record until stopped; Enter saves a snapshot")
    .option("--snapshot-every-ms <ms>", "continuous, with timed snapshots", parsePositiveCount)
    .option("--workers <a,b>", "have a Cloud TPU master capture these workers", splitList)
    .option("--remote-logdir <dir>", "the logdir's path on the targets, if it differs")
    .option("--json", "print the final status as JSON")
    .optionsGroup("What to record:")
    .option("--host-tracer-level <n>", "0 off, 1 annotations, 2 ops (default), 3 all", parseCount)
    .option("--device-tracer-level <n>", "0 off, 1 on (default)", parseCount)
    .option("--python-tracer-level <n>", "0 off (default), 1 every Python call", parseCount)
    .option("--no-dataset-ops", "leave out tf.data ops")
    .option("--no-hlo-protos", "leave out the compiled programs")
    .option("--set <key=value>", "a backend's advanced setting; repeatable", addSetting)
    .action(run);
}
