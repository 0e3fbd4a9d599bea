import { css, html, nothing, type TemplateResult } from "lit";
import type { Table, TableColumn } from "../../../engine/table-types.js";
import "../../drawer/flame-graph.js";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { abbreviate, formatNumber } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { formatValue } from "../../ui/units.js";
import { downloadCsv } from "../engine-table.js";
import { keptChoice, tabs } from "../page-parts.js";
import { whatIfButton, whatIfOfRow } from "../what-if-rows.js";
import { opTreeStyles } from "./op-tree-styles.js";
import { flameNodes, type OwnerNode, ownerNodes } from "./owner-tree.js";
import { renderNoRows, renderNotes, ToolView } from "./table-view.js";

const MAX_ROWS = 20_000;
const MAX_CHILDREN = 200;
/** A row with this share of the time starts open. */
const OPEN_PERCENT = 15;
const INDENT_PIXELS = 16;
const COLUMNS = [
  "device_ms",
  "self_device_ms",
  "backward_device_ms",
  "host_ms",
  "self_host_ms",
  "share_percent",
  "calls",
];

const styles = css`
  tracelane-owner-tree-view {
    & th {
      width: 96px;
    }
    & td .repeats {
      flex: none;
      min-height: 20px;
      padding: 0 6px;
    }
    & td .repeats[aria-pressed="true"] {
      color: var(--accent);
    }
    & .tabs {
      flex: 1;
    }
    & .tree-bar {
      padding: 4px 10px 4px 0;
    }
  }
`;

/** Modules or lines of code, as a tree and as flame graphs. A folded row opens into its instances. */
class OwnerTreeView extends ToolView {
  static override sheets = [opTreeStyles, styles];

  readonly #tree = new EngineTask(this, {
    args: (): [] => [],
    task: async (_, { signal }) => {
      const fetch = (name: string): Promise<Table> =>
        this.workspace.trace.table(name, { ...this.options, limit: MAX_ROWS, signal });
      const table = await fetch(this.info.name);
      const isFolded = table.rows.some(({ instances }) => Number(instances) > 1);
      const nodes = ownerNodes(table, isFolded ? await fetch("modules") : undefined);
      const sides = (["device", "host"] as const).filter((side) =>
        table.rows.some((row) => row[`${side}_ms`]),
      );
      const flames = sides.map((side) => ({ side, nodes: flameNodes(nodes, side) }));
      return { table, nodes, flames };
    },
  });

  protected override render(): unknown {
    return this.renderResult(this.#tree, ({ table, nodes, flames }) => {
      if (table.totalRows === 0) return renderNoRows();
      const { workspace, theme } = this;
      const titles = ["Tree", ...flames.map(({ side }) => `Flame graph of ${side} time`)];
      const tab = keptChoice(workspace, `tools.${this.info.name}.tab`, titles);
      const flame = flames[tab.index - 1];
      const cut = `The tree has the first ${formatNumber(MAX_ROWS)} rows, and the CSV all.`;
      return html`${renderNotes([...table.notes, ...(table.totalRows > MAX_ROWS ? [cut] : [])])}
        <section class="card rest">
          <div class="tree-bar row">
            ${tabs(titles, tab.index, tab.choose)}
            <button
              aria-label="Download the whole tree as CSV"
              @click=${() => workspace.run(this.#download())}
            >
              ${icon("download")}CSV
            </button>
          </div>
          ${
            flame
              ? html`<tracelane-flame-graph
                  .workspace=${workspace}
                  .theme=${theme}
                  .nodes=${flame.nodes}
                  .rootName=${`All ${flame.side} time`}
                  .onInspect=${(place: number) => this.#reveal(nodes[place])}
                ></tracelane-flame-graph>`
              : this.#renderTree(table, nodes)
          }
        </section>`;
    });
  }

  async #download(): Promise<void> {
    const { workspace, info, options } = this;
    downloadCsv(workspace, info.name, await workspace.trace.tableCsv(info.name, options));
  }

  #reveal(node: OwnerNode | undefined): void {
    if (typeof node?.row.event === "number") this.workspace.revealEvent(node.row.event);
  }

  /** The keys of the rows that are not as they start out: open or shut, or with "x" unfolded. */
  get #toggled(): string[] {
    return this.workspace.choices.get(`tools.${this.info.name}.open`).split("_").filter(Boolean);
  }

  #toggle(key: string): void {
    const toggled = this.#toggled;
    const next = toggled.includes(key) ? toggled.filter((each) => each !== key) : [...toggled, key];
    this.workspace.choices.set(`tools.${this.info.name}.open`, next.join("_"));
  }

  #renderTree(table: Table, nodes: readonly OwnerNode[]): TemplateResult {
    const columns = table.columns.filter(
      ({ id }) => COLUMNS.includes(id) && table.rows.some((row) => row[id]),
    );
    const roots = nodes.filter(({ row }) => row.parent === null);
    return html`<div class="tree">
      <table aria-label=${table.title}>
        <thead>
          <tr>
            <th>${table.columns[0]?.label}</th>
            ${columns.map(({ label }) => html`<th>${label}</th>`)}
            <th class="control" aria-label="What if"></th>
          </tr>
        </thead>
        <tbody>
          ${this.#renderBranch(roots, columns, 0)}
        </tbody>
      </table>
    </div>`;
  }

  #renderBranch(
    nodes: readonly OwnerNode[],
    columns: readonly TableColumn[],
    depth: number,
  ): unknown {
    const toggled = this.#toggled;
    const indent = `padding-left:${depth * INDENT_PIXELS}px`;
    const rows = nodes.slice(0, MAX_CHILDREN).map((node) => {
      const startsOpen = Number(node.row.share_percent) >= OPEN_PERCENT && !("folded" in node.row);
      const isOpen = startsOpen !== toggled.includes(node.key);
      const isUnfolded = toggled.includes(`x${node.key}`);
      const below = isUnfolded ? node.instances : isOpen ? node.children : [];
      const cells = columns.map(({ id, unit }) => {
        const share = unit === "percent" ? Number(node.row[id]) : 0;
        return html`<td class="share" .style=${`--share:${share}%`}>
          ${formatValue(node.row[id], unit)}
        </td>`;
      });
      return html`<tr>
          <td>
            <div class="row" .style=${indent}>${this.#renderName(node, isOpen, isUnfolded)}</div>
          </td>
          ${cells}
          <td class="control">
            ${whatIfButton(this.workspace, whatIfOfRow(this.info.name, node.row))}
          </td>
        </tr>
        ${below.length > 0 ? this.#renderBranch(below, columns, depth + 1) : nothing}`;
    });
    if (nodes.length <= MAX_CHILDREN) return rows;
    return html`${rows}
      <tr>
        <td colspan=${columns.length + 2} class="muted">
          <div .style=${indent}>and ${formatNumber(nodes.length - MAX_CHILDREN)} smaller ones</div>
        </td>
      </tr>`;
  }

  #renderName(node: OwnerNode, isOpen: boolean, isUnfolded: boolean): TemplateResult {
    const name = abbreviate(node.name);
    const title = abbreviate(String(node.row.module ?? "") || node.name, 1000);
    const count = node.instances.length;
    const repeats = html`<button
      class="repeats"
      title="List each of them"
      aria-label="Each of the ${count} of ${name}"
      aria-pressed=${isUnfolded}
      @click=${() => this.#toggle(`x${node.key}`)}
    >
      ×${count}
    </button>`;
    const label =
      node.children.length > 0
        ? html`<button
            class="quiet"
            title=${title}
            aria-expanded=${isOpen || isUnfolded}
            @click=${() => this.#toggle(isUnfolded ? `x${node.key}` : node.key)}
          >
            ${icon(isOpen || isUnfolded ? "down" : "right")}<span class="clip">${name}</span>
          </button>`
        : html`<button class="link" title=${title} @click=${() => this.#reveal(node)}>
            ${name}
          </button>`;
    return html`${label}${count > 0 ? repeats : nothing}`;
  }
}

define("tracelane-owner-tree-view", OwnerTreeView);
