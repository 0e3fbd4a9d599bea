import type { Trace } from "../../engine/api.js";
import { shortenSignature } from "./cpp-names.js";
import { Observable } from "./observable.js";

/** Past this many, the short names are worked out afresh, so that a long session does not grow. */
const MAX_REMEMBERED = 20_000;

/** Events' names as a person wants to read them. A mangled one shows as it is until the engine has answered. */
export class DisplayNames extends Observable {
  readonly #trace: Trace;
  readonly #demangled = new Map<string, string>();
  readonly #shortened = new Map<string, string>();
  #unasked: string[] = [];

  constructor(trace: Trace) {
    super();
    this.#trace = trace;
  }

  full(name: string): string {
    if (!name.startsWith("_Z")) return name;
    const known = this.#demangled.get(name);
    if (known !== undefined) return known;
    this.#demangled.set(name, name);
    this.#unasked.push(name);
    if (this.#unasked.length === 1) queueMicrotask(() => void this.#demangle());
    return name;
  }

  /** For a label or a cell. */
  short(name: string): string {
    const full = this.full(name);
    let short = this.#shortened.get(full);
    if (short === undefined) {
      if (this.#shortened.size >= MAX_REMEMBERED) this.#shortened.clear();
      short = shortenSignature(full);
      this.#shortened.set(full, short);
    }
    return short;
  }

  async #demangle(): Promise<void> {
    const names = this.#unasked;
    this.#unasked = [];
    // A trace that has closed meanwhile has no use for them.
    const demangled = await this.#trace.demangle(names).catch(() => names);
    names.forEach((name, i) => this.#demangled.set(name, demangled[i] ?? name));
    this.notify();
  }
}
