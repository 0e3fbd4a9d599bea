/** What `tracelane capture` says while it runs, and at its end. */

import type { CaptureStatus, HostStatus } from "../../capture/index.js";
import { describeMissingData } from "../../capture/remote-capture.js";
import { ProgressBar } from "../progress-bar.js";
import { print } from "../report.js";
import { formatBytes, safeLines, safeText } from "../text.js";

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

function describeHost(host: HostStatus, { attempts, continuous, durationMs }: CaptureStatus) {
  const attempt = `attempt ${host.attempt} of ${attempts}`;
  switch (host.phase) {
    case "waiting":
      return host.error ? `${attempt} failed. ${host.error.message}` : null;
    case "recording": {
      const length = continuous ? "until stopped" : `for ${seconds(durationMs)}`;
      return `recording ${length}${host.attempt > 1 ? ` (${attempt})` : ""}`;
    }
    case "collecting":
      return "collecting";
    default:
      return describeMissingData(host) ?? `saved ${formatBytes(host.bytes)}`;
  }
}

/** A line on standard error for each change of a host, and on a terminal a bar below them. */
export class CaptureProgress {
  readonly #bar = new ProgressBar();
  readonly #lastLineByHost = new Map<string, string>();
  readonly #printedPaths = new Set<string>();

  /** With `printsPaths`, each file's path goes to standard output once the file is there to stay. */
  constructor(private readonly printsPaths: boolean) {}

  show(status: CaptureStatus): void {
    for (const host of status.hosts) {
      const line = describeHost(host, status);
      if (line === null || line === this.#lastLineByHost.get(host.name)) continue;
      this.#lastLineByHost.set(host.name, line);
      this.say(`${host.target}: ${line.replaceAll("\n", "\n  ")}`);
    }
    // Until its end, a cancel would remove the files of any capture but a continuous one.
    if (this.printsPaths && (status.continuous || status.state !== "running")) {
      this.#printNewPaths(status);
    }
    this.#showBar(status);
  }

  say(text: string): void {
    this.#bar.clear();
    console.error(safeLines(text));
  }

  #printNewPaths({ hosts }: CaptureStatus): void {
    for (const { path } of hosts.flatMap(({ files }) => files)) {
      if (this.#printedPaths.has(path)) continue;
      this.#printedPaths.add(path);
      this.#bar.clear();
      print(safeText(path));
    }
  }

  #showBar({ hosts, durationMs, continuous }: CaptureStatus): void {
    const [host] = ["recording", "collecting", "waiting"].flatMap((phase) =>
      hosts.filter((each) => each.phase === phase),
    );
    if (!host) return this.#bar.clear();
    const label = `${host.phase} ${seconds(host.elapsedMs)}`;
    if (host.phase !== "recording") return this.#bar.show(label, null);
    if (continuous) this.#bar.show(`${label}. Enter saves a snapshot; Ctrl-C stops`, null);
    else this.#bar.show(`${label}. Ctrl-C stops and keeps the data`, host.elapsedMs / durationMs);
  }
}
