/** Usage: sqlite.mjs DATABASE TABLE... The `sqlite3` program reads every cell of these tables. */

import { runSqlite } from "../simulate/nsight-export.mjs";
import { timed } from "../harness/timing.mjs";

const [path = "", ...tables] = process.argv.slice(2);
// In this mode it steps through the rows and prints none, so that its time is that of reading alone.
const scans = tables.map((table) => `SELECT * FROM ${table};`).join("\n");
const { value, wallMs } = await timed(() => runSqlite(path, `.mode count\n${scans}`));
const rows = value.split("\n").reduce((sum, line) => sum + (parseInt(line) || 0), 0);
console.log(JSON.stringify({ wallMs, rows }));
