/** What stands beside the editor: examples, recent queries, and the tables with their columns. */

import { html, nothing, type TemplateResult } from "lit";
import type { TableInfo } from "../../../engine/table-types.js";
import { abbreviate } from "../../ui/format.js";
import { EXAMPLES } from "./examples.js";
import { recentQueries } from "./history.js";

/** Columns whose names are SQLite's own words. */
const RESERVED = new Set(["group", "index", "order"]);

interface Actions {
  run: (query: string) => void;
  insert: (text: string) => void;
  forget: () => void;
}

function renderTable(table: TableInfo, { insert }: Actions): TemplateResult {
  return html`<details>
    <summary class="mono ${table.available ? "" : "lacking"}">${table.name}</summary>
    <p class="muted">${table.reason ?? table.description}</p>
    <ul>
      ${table.columns.map(
        ({ id, label }) =>
          html`<li>
            <button
              class="quiet mono"
              title=${label}
              @click=${() => insert(RESERVED.has(id) ? `"${id}"` : id)}
            >
              ${id}
            </button>
          </li>`,
      )}
    </ul>
  </details>`;
}

function renderHistory({ run, forget }: Actions): unknown {
  const queries = recentQueries();
  if (queries.length === 0) return nothing;
  return html`<h3 class="row muted">
      <span class="grow">History</span>
      <button class="link" aria-label="Clear the history" @click=${forget}>Clear</button>
    </h3>
    <ul class="history" aria-label="History">
      ${queries.map(
        (query) =>
          html`<li>
            <button class="quiet" title=${abbreviate(query, 2000)} @click=${() => run(query)}>
              <span class="clip mono">${abbreviate(query.replace(/^-- /, ""))}</span>
            </button>
          </li>`,
      )}
    </ul>`;
}

/** By name, after the one that most queries start from. */
function inListOrder(tables: readonly TableInfo[]): TableInfo[] {
  const keyOf = ({ name }: TableInfo): string => (name === "events" ? "" : name);
  return [...tables].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

export function renderLibrary(all: readonly TableInfo[], actions: Actions): TemplateResult {
  const tables = inListOrder(all);
  const filled = tables.filter(({ available }) => available);
  const examples = EXAMPLES.filter((example) =>
    example.tables.every((needed) => filled.some(({ name }) => name === needed)),
  );
  const lacking = tables.filter(({ available }) => !available);
  return html`<div class="query-library">
    <h3 class="row muted">Examples</h3>
    <ul aria-label="Examples">
      ${examples.map(
        ({ title, query }) =>
          html`<li>
            <button class="quiet" @click=${() => actions.run(`-- ${title}\n${query}`)}>
              ${title}
            </button>
          </li>`,
      )}
    </ul>
    ${renderHistory(actions)}
    <h3 class="row muted">Tables</h3>
    ${[...filled, ...lacking].map((table) => renderTable(table, actions))}
  </div>`;
}
