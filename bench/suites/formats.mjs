/** One simulated job of 5M events: as an Nsight export beside `sqlite3`, and as Perfetto's protobuf beside Perfetto. */

import { appendFileSync, rmSync } from "node:fs";
import { cachedInput } from "../harness/inputs.mjs";
import { perfetto, race, sqlite, tracelane } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";
import { simulateJob } from "../simulate/job.mjs";
import { EVENT_TABLES, runSqlite, writeNsightExport } from "../simulate/nsight-export.mjs";
import { perfettoTrace } from "../simulate/perfetto-trace.mjs";

const EVENTS = 5e6;
const steps = (simulateJob(1).ranks[0] ?? []).filter(({ dur }) => dur !== undefined);
const periodUs = 1000 + Math.max(...steps.map(({ ts, dur = 0 }) => ts + dur));
const copies = Math.ceil(EVENTS / steps.length);
const answers = { events: copies * steps.length };

/** Each copy has fresh times and ids. @param {string} path */
function writeExport(path) {
  writeNsightExport(path, [steps]);
  /** @type {Record<string, string>} */
  const shifted = {
    start: `start + copy * ${periodUs * 1000}`,
    end: `end + copy * ${periodUs * 1000}`,
    correlationId: `correlationId + copy * ${steps.length}`,
    text: "text || copy",
  };
  for (const [table, columns] of Object.entries(EVENT_TABLES)) {
    const values = columns.replace(/\w+/g, (column) => shifted[column] ?? column);
    runSqlite(
      path,
      `CREATE TEMP TABLE once AS SELECT * FROM ${table};
      WITH RECURSIVE copies(copy) AS (SELECT 1 UNION ALL SELECT copy + 1 FROM copies LIMIT ${copies - 1})
      INSERT INTO ${table} SELECT ${values} FROM copies CROSS JOIN once;`,
    );
  }
  return answers;
}

/** @param {string} path */
function writePackets(path) {
  rmSync(path, { force: true });
  for (let copy = 0; copy < copies; copy++) {
    const events = steps.map(({ ts, args: { correlation }, ...rest }) => ({
      ...rest,
      ts: ts + copy * periodUs,
      args: correlation ? { correlation: correlation + copy * steps.length } : {},
    }));
    appendFileSync(path, perfettoTrace(events, 1000));
  }
  return {};
}

export async function run() {
  const exported = await cachedInput("simulated.sqlite", writeExport);
  inputHeading("Generated Nsight export", exported);
  const rows = race({
    ours: tracelane(exported),
    peer: sqlite(exported, Object.keys(EVENT_TABLES)),
  });
  targetLine("Over sqlite3's time", rows.ours.wallMs / rows.peer.wallMs, { atMost: 2 });
  line("Peak memory", `${figure(Number(rows.ours.memoryBytes) / 1e6)} MB`);

  const packets = await cachedInput("simulated.pftrace", writePackets);
  inputHeading("Generated Perfetto trace", { ...packets, ...answers });
  const loads = race({ ours: tracelane(packets), peer: perfetto({ ...packets, ...answers }) });
  targetLine("Times faster than Perfetto", loads.peer.wallMs / loads.ours.wallMs, { atLeast: 1 });
  line("Peak memory", `${figure(Number(loads.ours.memoryBytes) / 1e6)} MB`);
}
