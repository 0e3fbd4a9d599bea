import { nothing } from "lit";
import { AsyncDirective, directive } from "lit/async-directive.js";
import type { Trace } from "../../engine/api.js";

const POLL_MS = 500;

class AnalysisProgress extends AsyncDirective {
  #trace: Trace | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;
  #share: number | typeof nothing = nothing;

  render(trace?: Trace): unknown {
    this.#trace = trace;
    if (this.isConnected) this.reconnected();
    return this.#share;
  }

  protected override reconnected(): void {
    if (this.#trace) this.#timer ??= setInterval(() => void this.#poll().catch(() => {}), POLL_MS);
  }

  protected override disconnected(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #poll(): Promise<void> {
    const { analysedShare } = await this.#trace!.usage();
    this.#share = analysedShare > 0 && analysedShare < 1 ? analysedShare : nothing;
    if (this.isConnected) this.setValue(this.#share);
  }
}

/** The `value` of a `<progress>`: how far a trace's analyses have come, where that says anything. */
export const analysisProgress = directive(AnalysisProgress);
