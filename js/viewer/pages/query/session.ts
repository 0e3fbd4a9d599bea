import type { SqlResult } from "../../../engine/sql-types.js";
import { Observable } from "../../state/observable.js";
import type { Workspace } from "../../state/workspace.js";
import { rememberQuery } from "./history.js";

/** The page holds this many rows. CSV has them all. */
export const MOST_SHOWN_ROWS = 10_000;

export type Outcome = { query: string } & (
  | { state: "running" | "cancelled" }
  | { state: "failed"; error: unknown }
  /** `revision` is the workspace's, at the time. */
  | { state: "done"; result: SqlResult; elapsedMs: number; revision: number }
);

const sessions = new WeakMap<Workspace, QuerySession>();

/** A workspace's last query. It goes on, and its rows stay, while the user looks at other pages. */
export class QuerySession extends Observable {
  outcome: Outcome | null = null;
  #running = new AbortController();

  private constructor(private readonly workspace: Workspace) {
    super();
  }

  static of(workspace: Workspace): QuerySession {
    if (!sessions.has(workspace)) sessions.set(workspace, new QuerySession(workspace));
    return sessions.get(workspace)!;
  }

  async run(query: string): Promise<void> {
    const { trace, revision } = this.workspace;
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    this.#show({ query, state: "running" });
    const startMs = performance.now();
    try {
      const result = await trace.sql(query, { limit: MOST_SHOWN_ROWS, signal });
      rememberQuery(query);
      this.#show({
        query,
        state: "done",
        result,
        elapsedMs: performance.now() - startMs,
        revision,
      });
    } catch (error) {
      if (!signal.aborted) this.#show({ query, state: "failed", error });
    }
  }

  cancel(): void {
    this.#running.abort();
    if (this.outcome?.state === "running") this.#show({ ...this.outcome, state: "cancelled" });
  }

  #show(outcome: Outcome): void {
    this.outcome = outcome;
    this.notify();
  }
}
