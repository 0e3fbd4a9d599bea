/**
 * SQLite can abort a running statement, but not set it aside. A query shares its thread with the
 * timeline, so the Wasm build adds two exits to the interpreter's loop. Each leaves as the return
 * of a row does: the place is kept, and the next `sqlite3_step` goes on from there.
 * core/sql/sqlite/pausing.h has their other end.
 */

import * as fs from "node:fs";
import { join } from "node:path";
import { builds } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";
import { ensureSource } from "../setup/sources.mjs";

/** @param {string} instruction */
const leaveUntil = (instruction) =>
  `{ p->pc = (int)(${instruction} - aOp); p->rc = rc = SQLITE_BUSY; goto vdbe_return; }`;

/** What goes after each of these labels. */
const additions = {
  // At the end of each loop.
  check_for_interrupt: `{
    extern int tracelane_turns_left;
    extern int tracelane_should_pause(void);
    if (--tracelane_turns_left < 0 && db->nVdbeExec == 1 && tracelane_should_pause())
      ${leaveUntil("pOp + 1")}
  }`,
  // A virtual table that answers "busy" is asked again.
  abort_due_to_error: `if (rc == SQLITE_BUSY && (pOp->opcode == OP_VFilter || pOp->opcode == OP_VNext))
    ${leaveUntil("pOp")}`,
};

/** A folder with sqlite3.c and sqlite3.h. */
export async function pausableSqlite() {
  const source = await ensureSource("sqlite3");
  const read = (/** @type {string} */ name) => fs.readFileSync(join(source, name), "utf8");
  let code = read("sqlite3.c");
  for (const [label, addition] of Object.entries(additions)) {
    const parts = code.split(`\n${label}:\n`);
    if (parts.length !== 2) throw new ScriptError(`SQLite's source has no single label ${label}`);
    code = parts.join(`\n${label}:\n${addition}\n`);
  }

  const folder = join(builds, "sqlite");
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries({
    "sqlite3.c": code,
    "sqlite3.h": read("sqlite3.h"),
  })) {
    // A new date would cost a minute of compiling.
    const path = join(folder, name);
    if (!fs.existsSync(path) || fs.readFileSync(path, "utf8") !== text)
      fs.writeFileSync(path, text);
  }
  return folder;
}
