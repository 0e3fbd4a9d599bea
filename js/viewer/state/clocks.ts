import type { Alignment } from "../../engine/analysis-types.js";
import type { Trace } from "../../engine/api.js";
import type { Host } from "../../engine/types.js";
import type { ClockChange } from "./public-types.js";

const isSame = (a: ClockChange, b: ClockChange | undefined): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

/** What the user has done to the hosts' clocks, kept so that a link or Back can do it again. */
export class Clocks {
  changes: readonly ClockChange[] = [];

  readonly #trace: Trace;
  readonly #hostsAsLoaded: readonly Host[];

  constructor(trace: Trace) {
    this.#trace = trace;
    this.#hostsAsLoaded = trace.info.hosts;
  }

  /** Says whether any host may have moved. */
  async goTo(changes: readonly ClockChange[]): Promise<boolean> {
    const continues = this.changes.every((change, i) => isSame(change, changes[i]));
    if (continues && changes.length === this.changes.length) return false;
    if (!continues) await this.#undoAll();
    for (const change of changes.slice(this.changes.length)) {
      await this.#trace.align(this.#alignmentOf(change));
      this.changes = [...this.changes, change];
    }
    return true;
  }

  #alignmentOf(change: ClockChange): Alignment {
    if (change.method !== "manual") return change;
    const host = this.#hostsAsLoaded.find(({ name }) => name === change.host);
    if (!host) throw new Error(`There is no host “${change.host}” to move.`);
    return { ...change, host: host.id };
  }

  async #undoAll(): Promise<void> {
    const hosts = this.#hostsAsLoaded;
    const method = (["collectives", "wall-clock"] as const).find((each) =>
      hosts.some(({ clockMethod }) => clockMethod === each),
    );
    if (method) await this.#trace.align({ method });
    for (const { id, offsetMs } of hosts.toSorted((a, b) => a.offsetMs - b.offsetMs)) {
      if (this.#trace.info.hosts[id]?.offsetMs === offsetMs) continue;
      await this.#trace.align({ method: "manual", host: id, offsetMs });
    }
    this.changes = [];
  }
}
