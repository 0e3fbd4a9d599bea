/** What a command says. Results go to standard output, and all else to standard error. */

import { once } from "node:events";
import { csvOf } from "../engine/csv.js";
import { type Note, type TableCell, TracelaneError } from "../engine/index.js";
import { formatCount, jsonText, safeLines, safeText } from "./text.js";

/** The text must already be safe for a terminal. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For output of any length: it waits for a slow reader. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function printJson(value: unknown): void {
  print(jsonText(value));
}

export async function printCsv(header: readonly string[], rows: TableCell[][]): Promise<void> {
  const safe = (cell: TableCell) => (typeof cell === "string" ? safeText(cell) : cell);
  process.stdout.write(await csvOf({ header, rows: rows.map((row) => row.map(safe)) }));
}

export function printNotes(notes: readonly Note[]): void {
  for (const { kind, code, count, message } of notes) {
    const times = count > 1 ? `, ${formatCount(count)} times` : "";
    console.error(safeText(`${kind} (${code}${times}): ${message}`));
  }
}

export function describeError(error: unknown): string {
  if (!(error instanceof TracelaneError)) {
    // A system error explains itself. Anything else is a bug, whose report needs the stack.
    const isBug = error instanceof Error && !("syscall" in error);
    return safeLines(`tracelane: ${isBug ? error.stack : String(error)}`);
  }
  const { code, file, offset, message } = error;
  const place = file && !message.includes(file) ? `${safeText(file)}: ` : "";
  const byte = offset === null ? "" : `, at byte ${offset}`;
  return `tracelane: ${place}${file ? safeText(message) : safeLines(message)} (${code}${byte})`;
}
