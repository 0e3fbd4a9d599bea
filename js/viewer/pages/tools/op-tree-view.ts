import { html, nothing, type TemplateResult } from "lit";
import type { Table, TableColumn, TableOptions } from "../../../engine/table-types.js";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { abbreviate, formatNumber } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { renderTask } from "../../ui/notices.js";
import type { Row } from "../../ui/table/source.js";
import { formatValue, isNumeric } from "../../ui/units.js";
import { downloadCsv } from "../engine-table.js";
import { keptChoice, picker } from "../page-parts.js";
import { whatIfButton, whatIfOfRow } from "../what-if-rows.js";
import { opTreeStyles } from "./op-tree-styles.js";
import { renderNoRows, renderNotes, ToolView } from "./table-view.js";

const GROUPINGS = ["program", "category", "provenance"] as const;
const MAX_CHILDREN = 100;
/** The costliest branch starts open to this depth. */
const OPEN_DEPTH = 3;
const INDENT_PIXELS = 18;

/** A node's costliest children. The top's parent is `null`. */
type Branches = Map<number | null, Table>;

/** Device time by program, category and op, with how much of the hardware each used. A branch is fetched when it is opened. */
class OpTreeView extends ToolView {
  static override sheets = [opTreeStyles];

  readonly #tree = new EngineTask(this, {
    args: () => [this.#groupBy] as const,
    task: async (_, { signal }): Promise<Branches> => {
      const branches: Branches = new Map();
      await this.#fetchBranch(branches, null, signal);
      await this.#fetchOpenBelow(branches, null, signal);
      return branches;
    },
  });

  get #grouping(): ReturnType<typeof keptChoice> {
    return keptChoice(this.workspace, "tools.op_tree.group", GROUPINGS);
  }

  get #groupBy(): TableOptions["groupBy"] {
    return GROUPINGS[this.#grouping.index];
  }

  get #openKey(): `tools.${string}` {
    return `tools.op_tree.${this.#groupBy}.${this.options.host ?? "all"}`;
  }

  protected override render(): unknown {
    return renderTask(this.#tree, this.waiting(`Computing ${this.info.title}`), (branches) => {
      const top = branches.get(null);
      if (!top?.totalRows) return renderNoRows();
      const nodes = [...branches.values()].flatMap(({ rows }) => rows);
      const isKnown = (id: string): boolean => nodes.some((node) => node[id] !== null);
      const columns = top.columns.filter(
        ({ id, unit, detail }) =>
          !detail && isNumeric(unit) && unit !== "event" && id !== "depth" && isKnown(id),
      );
      return html`${renderNotes(top.notes)}
        <section class="card rest">
          <div class="tree-bar row">
            <span class="grow"
              >${picker("Group by", GROUPINGS, this.#grouping.index, this.#grouping.choose)}</span
            >
            <button
              aria-label="Download the whole tree as CSV"
              @click=${() => this.workspace.run(this.#download(columns))}
            >
              ${icon("download")}CSV
            </button>
          </div>
          <div class="tree">
            <table aria-label=${top.title}>
              <thead>
                <tr>
                  <th>Name</th>
                  ${columns.map(({ label }) => html`<th>${label}</th>`)}
                  <th class="control" aria-label="What if"></th>
                </tr>
              </thead>
              <tbody>
                ${this.#renderBranch(branches, columns, null, 0)}
              </tbody>
            </table>
          </div>
        </section>`;
    });
  }

  async #download(columns: readonly TableColumn[]): Promise<void> {
    const ids = ["id", "parent", "name", ...columns.map(({ id }) => id)];
    const csv = await this.workspace.trace.tableCsv("op_tree", {
      ...this.options,
      groupBy: this.#groupBy,
      columns: ids,
    });
    downloadCsv(this.workspace, "op_tree", csv);
  }

  async #fetchBranch(
    branches: Branches,
    parent: number | null,
    signal?: AbortSignal,
  ): Promise<void> {
    const options = {
      ...this.options,
      groupBy: this.#groupBy,
      where: { parent },
      limit: MAX_CHILDREN,
      signal,
    };
    branches.set(parent, await this.workspace.trace.table("op_tree", options));
  }

  async #fetchOpenBelow(
    branches: Branches,
    parent: number | null,
    signal?: AbortSignal,
  ): Promise<void> {
    for (const node of branches.get(parent)?.rows ?? []) {
      if (!this.#isOpen(branches, node)) continue;
      if (!branches.has(Number(node.id)))
        await this.#fetchBranch(branches, Number(node.id), signal);
      await this.#fetchOpenBelow(branches, Number(node.id), signal);
    }
  }

  /** The ids of the nodes that are not open or shut as they start out. */
  get #toggled(): string[] {
    return this.workspace.choices.get(this.#openKey).match(/\d+/g) ?? [];
  }

  #isOpen(branches: Branches, node: Row): boolean {
    let costliest = branches.get(null)?.rows[0];
    for (let depth = 1; depth < OPEN_DEPTH && costliest && costliest !== node; depth++) {
      costliest = branches.get(Number(costliest.id))?.rows[0];
    }
    return (
      Number(node.children) > 0 && (costliest === node) !== this.#toggled.includes(String(node.id))
    );
  }

  async #toggle(branches: Branches, node: Row): Promise<void> {
    const id = String(node.id);
    const toggled = this.#toggled.includes(id)
      ? this.#toggled.filter((each) => each !== id)
      : [...this.#toggled, id];
    this.workspace.choices.set(this.#openKey, toggled.join("_"));
    await this.#fetchOpenBelow(branches, null);
    this.requestUpdate();
  }

  #renderBranch(
    branches: Branches,
    columns: readonly TableColumn[],
    parent: number | null,
    depth: number,
  ): unknown {
    const branch = branches.get(parent);
    if (!branch) return nothing;
    const indent = `padding-left:${depth * INDENT_PIXELS}px`;
    const shareColumn = columns.find(({ unit }) => unit === "percent");
    const rows = branch.rows.map((node) => {
      const cells = columns.map((column) => {
        const share = column === shareColumn ? Number(node[column.id]) : 0;
        return html`<td class="share" .style=${`--share:${share}%`}>
          ${formatValue(node[column.id], column.unit)}
        </td>`;
      });
      const change = node.children === 0 ? whatIfOfRow("op_tree", node) : null;
      return html`<tr>
          <td><div class="row" .style=${indent}>${this.#renderName(branches, node)}</div></td>
          ${cells}
          <td class="control">${whatIfButton(this.workspace, change)}</td>
        </tr>
        ${this.#isOpen(branches, node) ? this.#renderBranch(branches, columns, Number(node.id), depth + 1) : nothing}`;
    });
    const unlisted = branch.totalRows - branch.rows.length;
    if (unlisted === 0) return rows;
    return html`${rows}
      <tr>
        <td colspan=${columns.length + 2} class="muted">
          <div .style=${indent}>and ${formatNumber(unlisted)} smaller ones, which the CSV has</div>
        </td>
      </tr>`;
  }

  #renderName(branches: Branches, node: Row): TemplateResult {
    const { workspace } = this;
    const name = abbreviate(workspace.names.short(String(node.name)));
    const title = abbreviate(workspace.names.full(String(node.name)), 1000);
    const { event } = node;
    if (Number(node.children) > 0) {
      const isOpen = this.#isOpen(branches, node);
      return html`<button
        class="quiet"
        title=${title}
        aria-expanded=${isOpen}
        @click=${() => workspace.run(this.#toggle(branches, node))}
      >
        ${icon(isOpen ? "down" : "right")}<span class="clip">${name}</span>
      </button>`;
    }
    if (typeof event !== "number") return html`<span class="clip leaf">${name}</span>`;
    return html`<button class="link" title=${title} @click=${() => workspace.revealEvent(event)}>
      ${name}
    </button>`;
  }
}

define("tracelane-op-tree-view", OpTreeView);
