import { after } from "node:test";
import { open } from "tracelane";

const traces = [];
after(() => Promise.all(traces.map((trace) => trace.close())));

/** A trace that is closed when the file's tests end. */
export async function opened(source, options) {
  const trace = await open(source, options);
  traces.push(trace);
  return trace;
}

/** The rows of a query, as lists of cells. */
export async function cellsOf(trace, query, options) {
  const { columns, rows } = await trace.sql(query, options);
  return rows.map((row) => columns.map(({ id }) => row[id]));
}

export async function valueOf(trace, query, options) {
  return (await cellsOf(trace, query, options))[0][0];
}
