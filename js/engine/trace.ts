/** The `Trace` that `open()` returns: each method is a call to the engine in its worker. */

import type { Alignment, Diff } from "./analysis-types.js";
import type { Assets, Cancellable, Trace } from "./api.js";
import type { CallName, ParametersOf } from "./calls.js";
import type { Connection } from "./connection.js";
import { TracelaneError } from "./errors.js";
import { exportStream } from "./export/stream.js";
import type { Request, Response } from "./protocol.js";
import { valueOf } from "./reply.js";
import { SqlClient, sqlOptions } from "./sql.js";
import type { Note, TraceInfo, View, ViewRequest } from "./types.js";

export class WorkerTrace implements Trace {
  readonly #assets: Assets | undefined;
  readonly #connection: Connection;
  readonly #sourceNotes: Note[];
  readonly #names: string[] = [];
  readonly #sql: SqlClient;
  info: TraceInfo;

  /** `sourceNotes` are about files that never reached the engine. */
  constructor(connection: Connection, info: TraceInfo, sourceNotes: Note[], assets?: Assets) {
    this.#sql = new SqlClient(connection, assets?.sqlWasm);
    this.#connection = connection;
    this.#assets = assets;
    this.#sourceNotes = sourceNotes;
    this.info = this.#complete(info);
  }

  event: Trace["event"] = (id) => this.#call("event", { id });
  eventAt: Trace["eventAt"] = (place) => this.#call("eventAt", { ...place });
  search: Trace["search"] = (text, options) => this.#call("search", { ...options, text });
  statistics: Trace["statistics"] = (scope) => this.#call("statistics", { ...scope });
  flameGraph: Trace["flameGraph"] = (scope) => this.#call("flameGraph", { ...scope });
  distribution: Trace["distribution"] = (name, scope) =>
    this.#call("distribution", { ...scope, name });
  activity: Trace["activity"] = (bins) => this.#call("activity", { bins });
  export: Trace["export"] = (options = {}) => exportStream(this.#connection, this.info, options);
  steps: Trace["steps"] = (options) => this.#call("steps", { ...options });
  stepBreakdown: Trace["stepBreakdown"] = (options) => this.#call("stepBreakdown", { ...options });
  tracks: Trace["tracks"] = (options) => this.#call("tracks", { ...options });
  addTrack: Trace["addTrack"] = (name, spans) => this.#call("addTrack", { name, spans });
  links: Trace["links"] = (id, options) => this.#call("links", { ...options, id });
  owner: Trace["owner"] = (id, options) => this.#call("owner", { ...options, id });
  setHardware: Trace["setHardware"] = async (choice) => {
    await this.#call("setHardware", { ...choice });
  };
  tools: Trace["tools"] = (options) => this.#call("tools", { ...options });
  tool: Trace["tool"] = (name, options) => this.#call("tool", { ...options, name });
  toolTables: Trace["toolTables"] = (name, options) =>
    this.#call("toolTables", { ...options, name });
  toolCsv: Trace["toolCsv"] = (name, options) => this.#call("toolCsv", { ...options, name });
  tables: Trace["tables"] = (options) => this.#call("tables", { ...options });
  table: Trace["table"] = (name, options) => this.#call("table", { ...options, name });
  tableCsv: Trace["tableCsv"] = (name, options) => this.#call("tableCsv", { ...options, name });
  sql: Trace["sql"] = (query, options) => this.#sql.run({ ...sqlOptions(options), query });
  sqlCsv: Trace["sqlCsv"] = async (query, options) =>
    (await this.#sql.run({ ...sqlOptions(options), query, csv: true })).csv!;
  explain: Trace["explain"] = (options) => this.#call("explain", { ...options });
  criticalPath: Trace["criticalPath"] = (options) => this.#call("criticalPath", { ...options });
  whatIf: Trace["whatIf"] = (options) => this.#call("whatIf", { ...options });
  instruction: Trace["instruction"] = (choice) => this.#call("instruction", { ...choice });
  programText: Trace["programText"] = (options) => this.#call("programText", { ...options });
  programGraph: Trace["programGraph"] = (options) => this.#call("programGraph", { ...options });
  programBytes: Trace["programBytes"] = async (choice) =>
    (await this.#call("programBytes", { ...choice })).bytes;
  allocators: Trace["allocators"] = (options) => this.#call("allocators", { ...options });
  memory: Trace["memory"] = (options) => this.#call("memory", { ...options });
  memoryChart: Trace["memoryChart"] = (options) => this.#call("memoryChart", { ...options });
  memoryBlock: Trace["memoryBlock"] = (block, choice) =>
    this.#call("memoryBlock", { ...choice, block });
  demangle: Trace["demangle"] = (names) => this.#call("demangle", { names });
  usage: Trace["usage"] = () => this.#call("usage", {});

  report: Trace["report"] = async (options = {}) => {
    const { makeReport } = await import("./report.js");
    const { signal } = options;
    return makeReport(
      this,
      (own) => this.#call("report", { ...own, signal }),
      options,
      this.#assets,
    );
  };

  async view(request: ViewRequest): Promise<View> {
    const { newNames, ...view } = await this.#call("view", request);
    for (const [index, name] of newNames) this.#names[index] = name;
    return { ...view, names: this.#names };
  }

  async align(alignment: Alignment): Promise<TraceInfo> {
    return (this.info = this.#complete(await this.#call("align", alignment)));
  }

  async memoryBytes(): Promise<number> {
    return valueOf(await this.#connection.request({ kind: "memory" }));
  }

  close(): Promise<void> {
    return this.#connection.stop(new TracelaneError("closed", "The trace is closed."));
  }

  /** Each trace lives in its own worker, so the two meet as summaries. */
  static async diff(a: Trace, b: Trace, { signal }: Cancellable = {}): Promise<Diff> {
    if (!(a instanceof WorkerTrace && b instanceof WorkerTrace)) {
      throw new TracelaneError("invalid-argument", "diff() takes two traces from open().");
    }
    const [before, after] = await Promise.all([
      a.#call("diffSummary", { signal }),
      b.#call("diffSummary", { signal }),
    ]);
    return a.#call("diff", { a: before, b: after, signal });
  }

  /** A request from a page whose engine this is. */
  static async relay(trace: Trace, request: Request, signal: AbortSignal): Promise<Response> {
    const own = trace as WorkerTrace;
    if (request.kind === "call" && request.name === "sql") await own.#sql.ready();
    return own.#connection.request(request, signal);
  }

  static csv(trace: Trace, table: ParametersOf<"csv">): Promise<string> {
    return (trace as WorkerTrace).#call("csv", table);
  }

  static memoryViewer(
    trace: Trace,
    options: ParametersOf<"memoryViewer"> & Cancellable,
  ): Promise<unknown> {
    return (trace as WorkerTrace).#call("memoryViewer", options);
  }

  #call<Name extends CallName>(name: Name, parameters: ParametersOf<Name> & Cancellable) {
    return this.#connection.call(name, parameters);
  }

  #complete(info: TraceInfo): TraceInfo {
    return { ...info, notes: [...info.notes, ...this.#sourceNotes] };
  }
}
