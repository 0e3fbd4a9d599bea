/** The `Trace` that `open()` returns: each method is a call to the engine in its worker. */

import type { Alignment, Diff, ToolOptions } from "./analysis-types.js";
import type { Trace } from "./api.js";
import type { Connection } from "./connection.js";
import { TracelaneError } from "./errors.js";
import { exportStream } from "./export/stream.js";
import { valueOf } from "./reply.js";
import type { Note, TraceInfo, View, ViewRequest } from "./types.js";

export class WorkerTrace implements Trace {
  readonly #connection: Connection;
  readonly #sourceNotes: Note[];
  readonly #names: string[] = [];
  info: TraceInfo;

  /** `sourceNotes` are about files that never reached the engine. */
  constructor(connection: Connection, info: TraceInfo, sourceNotes: Note[]) {
    this.#connection = connection;
    this.#sourceNotes = sourceNotes;
    this.info = this.#complete(info);
  }

  event: Trace["event"] = (id) => this.#call("event", { id });
  eventAt: Trace["eventAt"] = (place) => this.#call("eventAt", place);
  search: Trace["search"] = (text, options) => this.#call("search", { ...options, text });
  statistics: Trace["statistics"] = (scope) => this.#call("statistics", scope);
  flameGraph: Trace["flameGraph"] = (scope) => this.#call("flameGraph", scope);
  distribution: Trace["distribution"] = (name, scope) =>
    this.#call("distribution", { ...scope, name });
  activity: Trace["activity"] = (bins) => this.#call("activity", { bins });
  export: Trace["export"] = (options = {}) => exportStream(this.#connection, this.info, options);
  steps: Trace["steps"] = () => this.#call("steps");
  stepBreakdown: Trace["stepBreakdown"] = () => this.#call("stepBreakdown");
  tracks: Trace["tracks"] = () => this.#call("tracks");
  links: Trace["links"] = (id) => this.#call("links", { id });
  tools: Trace["tools"] = () => this.#call("tools");
  toolTables: Trace["toolTables"] = (name, options) =>
    this.#call("toolTables", { ...options, name });
  explain: Trace["explain"] = () => this.#call("explain");

  tool(name: string, options?: ToolOptions): Promise<unknown> {
    return this.#call("tool", { ...options, name });
  }

  toolCsv(name: string, options?: ToolOptions): Promise<string> {
    return this.#call("toolCsv", { ...options, name });
  }

  async view(request: ViewRequest): Promise<View> {
    const { reply, arrays } = await this.#connection.exchange("view", request);
    const value = valueOf<{ bucketMs: number; newNames: [number, string][] }>(reply);
    for (const [index, name] of value.newNames) this.#names[index] = name;
    return { bucketMs: value.bucketMs, names: this.#names, ...arrays! };
  }

  async align(alignment: Alignment): Promise<TraceInfo> {
    return (this.info = this.#complete(await this.#call("align", alignment)));
  }

  async memoryBytes(): Promise<number> {
    return valueOf((await this.#connection.request({ kind: "memory" })).reply);
  }

  close(): Promise<void> {
    return this.#connection.stop(new TracelaneError("closed", "The trace is closed."));
  }

  /** Each trace lives in its own worker, so the two meet as summaries. */
  static async diff(a: Trace, b: Trace): Promise<Diff> {
    if (!(a instanceof WorkerTrace && b instanceof WorkerTrace)) {
      throw new TracelaneError("invalid-argument", "diff() takes two traces from open().");
    }
    const summaries = await Promise.all([a.#call("diffSummary"), b.#call("diffSummary")]);
    return a.#call("diff", { a: summaries[0], b: summaries[1] });
  }

  #call<Value>(name: string, parameters?: object): Promise<Value> {
    return this.#connection.call(name, parameters);
  }

  #complete(info: TraceInfo): TraceInfo {
    return { ...info, notes: [...info.notes, ...this.#sourceNotes] };
  }
}
