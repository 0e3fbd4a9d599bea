import type { Progress, Trace } from "../engine/index.js";
import { formatBytes, safeText } from "./text.js";

const BAR_WIDTH = 24;
const QUIET_MS = 150;
const POLL_MS = 500;
const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that rewrites itself. It shows only on a terminal, for slow work. */
export class ProgressBar {
  readonly #startedAtMs = performance.now();
  #isShown = false;

  /** `fraction` is null where the end is not known. */
  show(label: string, fraction: number | null): void {
    const { stderr } = process;
    if (!stderr.isTTY || process.env.TERM === "dumb") return;
    if (performance.now() - this.#startedAtMs < QUIET_MS) return;
    const filled = "█".repeat(Math.round(Math.min(fraction ?? 0, 1) * BAR_WIDTH));
    const line = (fraction === null ? "" : `${filled.padEnd(BAR_WIDTH, "░")} `) + safeText(label);
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
    this.#isShown = true;
  }

  showLoad({ phase, loadedBytes, totalBytes }: Progress): void {
    const total = totalBytes === null ? "" : ` of ${formatBytes(totalBytes)}`;
    const fraction = totalBytes ? loadedBytes / totalBytes : null;
    this.show(`${phase} ${formatBytes(loadedBytes)}${total}`, fraction);
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
    this.#isShown = false;
  }
}

/** Shows how far the analyses have come until `work` has ended. */
export function withProgress<Result>(trace: Trace, work: Promise<Result>): Promise<Result> {
  const bar = new ProgressBar();
  let hasEnded = false;
  async function poll(): Promise<void> {
    const { analysedShare } = await trace.usage();
    if (!hasEnded)
      bar.show("analysing", analysedShare > 0 && analysedShare < 1 ? analysedShare : null);
  }
  const timer = setInterval(() => void poll().catch(() => {}), POLL_MS);
  return work.finally(() => {
    hasEnded = true;
    clearInterval(timer);
    bar.clear();
  });
}
