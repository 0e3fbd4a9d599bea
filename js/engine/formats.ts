/** The formats that the engine reads, from the one list that it is built from too. */

import formats from "../../core/import/formats.json" with { type: "json" };
import type { TraceFormat } from "./types.js";

export interface FormatInfo {
  name: TraceFormat;
  title: string;
  /** A file of memory or programs belongs to the run that lies beside it. */
  holds: "timeline" | "memory" | "programs";
  /** Of its files' names, the usual one first. A file is recognised by its content. */
  suffixes: readonly string[];
}

export const FORMATS = formats as readonly FormatInfo[];
