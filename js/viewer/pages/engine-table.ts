/** One of the engine's tables on screen. The engine sorts, filters, pages and writes the CSV. */

import type { TableColumn, TableOptions } from "../../engine/table-types.js";
import type { ChoiceKey } from "../state/choices.js";
import type { Workspace } from "../state/workspace.js";
import { download, fileStem } from "../ui/download.js";
import {
  type Column,
  PAGE_ROWS,
  type Row,
  type RowOrder,
  type TableSource,
} from "../ui/table/source.js";
import { dataTable } from "../ui/table/table.js";
import { instructionButton, instructionOfRow, mayHaveInstructions } from "./instruction-rows.js";
import { hasWhatIf, whatIfButton, whatIfOfRow } from "./what-if-rows.js";

/** A table may rank within groups, such as the device's ops and then the host's, so only its top is looked at. */
const RANKED_ROWS = 8;

export interface EngineTable extends TableSource {
  name: string;
  notes: readonly string[];
  /** The event that shows a row on the timeline. */
  eventOf(row: Row): number | null;
}

/** The figure that the rows are ranked by, which is the one worth a bar. */
function rankingColumn(
  columns: readonly TableColumn[],
  rows: readonly Row[],
): TableColumn | undefined {
  const falls = (id: string): boolean =>
    rows.every((row, i) => i === 0 || Number(row[id]) <= Number(rows[i - 1]?.[id])) &&
    new Set(rows.map((row) => row[id])).size > Math.max(1, rows.length / 2);
  return columns.find(
    ({ id, unit, detail }) => !detail && (unit === "ms" || unit === "bytes") && falls(id),
  );
}

/** The row's name comes first. A column with nothing in it, or with one value by choice, is a detail. */
function presentColumns(
  columns: readonly TableColumn[],
  rows: readonly Row[],
  areAllRows: boolean,
  chosen: readonly string[],
): Column[] {
  const shown = columns.filter(({ unit }) => unit !== "event");
  const name = shown.find(({ unit, detail }) => unit === "text" && !detail);
  const ranking = rankingColumn(shown, rows.slice(0, RANKED_ROWS));
  const isEmpty = ({ id, unit }: TableColumn): boolean =>
    areAllRows && rows.every((row) => (row[id] ?? "") === "" || (unit === "ms" && row[id] === 0));
  const others = shown
    .filter((column) => column !== name)
    .map((column) => ({
      ...column,
      bar: column === ranking,
      detail: column.detail || isEmpty(column) || chosen.includes(column.id),
    }));
  return name ? [name, ...others] : others;
}

/** Numbers are shown with commas between thousands, and the engine knows them without. */
function engineOrder({ filter, sort, descending }: RowOrder): TableOptions {
  const plain = filter.replace(/(^|\s)\d{1,3}(,\d{3})+(?=\s|$)/g, (number) =>
    number.replaceAll(",", ""),
  );
  return { filter: plain, sort, descending };
}

export function downloadCsv({ title }: Workspace, name: string, csv: string): void {
  download(`${fileStem(title)}-${name}.csv`, new Blob([csv], { type: "text/csv" }));
}

export async function openTable(
  workspace: Workspace,
  name: string,
  options: TableOptions,
  signal: AbortSignal,
): Promise<EngineTable> {
  const { trace } = workspace;
  const { title, columns, rows, totalRows, notes } = await trace.table(name, {
    ...options,
    limit: PAGE_ROWS,
    signal,
  });
  const isOneHost = options.host !== undefined || trace.info.hosts.length === 1;
  const chosen = [...Object.keys(options.where ?? {}), ...(isOneHost ? ["host"] : [])];
  const eventColumn = columns.find(({ unit }) => unit === "event");
  return {
    name,
    label: title,
    columns: presentColumns(columns, rows, rows.length === totalRows, chosen),
    firstRows: rows,
    totalRows,
    notes,
    eventOf(row) {
      const event = eventColumn && row[eventColumn.id];
      return typeof event === "number" ? event : null;
    },
    page: (order, offset, limit, signal) =>
      trace.table(name, { ...options, ...engineOrder(order), offset, limit, signal }),
    async download(order, shown) {
      const csv = await trace.tableCsv(name, {
        ...options,
        ...engineOrder(order),
        columns: shown.map(({ id }) => id),
      });
      downloadCsv(workspace, name, csv);
    },
  };
}

/** A step's row leads to its range, and any other to its event or else its instruction. */
export function renderEngineTable(
  workspace: Workspace,
  key: ChoiceKey,
  source: EngineTable,
): unknown {
  const onActivate = (row: Row): void => {
    const event = source.eventOf(row);
    if (event === null) instructionOfRow(workspace, source, row)?.();
    else if (source.name === "steps") workspace.run(workspace.revealStep(event));
    else workspace.revealEvent(event);
  };
  return dataTable({
    workspace,
    key,
    source,
    onActivate,
    leads: (row) =>
      source.eventOf(row) !== null || instructionOfRow(workspace, source, row) !== null,
    controls: [
      ...(mayHaveInstructions(workspace, source)
        ? [(row: Row) => instructionButton(instructionOfRow(workspace, source, row))]
        : []),
      ...(hasWhatIf(source.name)
        ? [(row: Row) => whatIfButton(workspace, whatIfOfRow(source.name, row))]
        : []),
    ],
  });
}
