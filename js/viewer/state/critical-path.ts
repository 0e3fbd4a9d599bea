import type { Trace } from "../../engine/api.js";
import type { CriticalPath } from "../../engine/path-types.js";
import { groupBy } from "./group-by.js";
import { Observable } from "./observable.js";

export type Stretch = CriticalPath["stretches"][number];

/** Stands for the step of a profile that has none. */
export const WHOLE_PROFILE = "*";

/** The critical path that the timeline shows. */
export class ShownPath extends Observable {
  path: CriticalPath | null = null;
  /** By track, each in time order. */
  stretches: ReadonlyMap<number | null, Stretch[]> = new Map();

  #shown = "";
  #abort: AbortController | undefined;

  constructor(private readonly trace: Trace) {
    super();
  }

  /** Shows a step's path, or for "" none. A new `revision` fetches it again. */
  async show(step: string, revision: number): Promise<void> {
    const wanted = step && `${revision} ${step}`;
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    this.#abort?.abort();
    const { signal } = (this.#abort = new AbortController());
    this.#set(null);
    if (step === "") return;
    const path = await this.trace.criticalPath({
      step: step === WHOLE_PROFILE ? undefined : step,
      signal,
    });
    if (!signal.aborted) this.#set(path);
  }

  #set(path: CriticalPath | null): void {
    this.path = path;
    this.stretches = groupBy(path?.stretches ?? [], ({ track }) => track);
    this.notify();
  }
}
