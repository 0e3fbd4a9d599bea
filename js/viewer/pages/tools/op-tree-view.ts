import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { define } from "../../ui/component.js";
import {
  abbreviate,
  formatDuration,
  formatNumber,
  formatPercent,
  UNKNOWN,
} from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { emptyNotice } from "../../ui/notices.js";
import { ToolView } from "./tool-view.js";

/** The parts of an `op_profile` node that are shown. */
interface OpNode {
  name: string;
  metrics?: { rawTime?: number; occurrences?: number; flops?: number; bandwidthUtils?: number[] };
  children?: OpNode[];
  numChildren?: number;
  xla?: { expression?: string; provenance?: string };
  event?: number;
}

const styles = css`
  tracelane-op-tree-view {
    & .tree-bar {
      flex: none;
      padding: 8px 10px 8px 16px;
    }
    & .tree {
      flex: 1;
      min-height: 0;
      overflow: auto;
      font-size: 12px;
    }
    & table {
      width: 100%;
      min-width: 640px;
      border-spacing: 0;
      table-layout: fixed;
    }
    & th {
      position: sticky;
      top: 0;
      width: 100px;
      border-block: 1px solid var(--border);
      background: var(--surface);
      color: var(--muted);
    }
    & th,
    & td {
      height: 28px;
      padding: 0 10px;
      font-variant-numeric: tabular-nums;
      text-align: right;
      white-space: nowrap;
    }
    & td {
      border-bottom: 1px solid var(--grid);
    }
    & :is(th, td):first-child {
      width: auto;
      text-align: left;
    }
    & td .row {
      gap: 6px;
    }
    & td button {
      flex: 0 1 auto;
      min-width: 0;
    }
    & td .quiet {
      gap: 2px;
      min-height: 26px;
      padding: 0 6px 0 0;
      color: var(--text);
    }
    & td .link {
      margin-left: 19px;
    }
    & .origin {
      flex: 1 1 0;
    }
    & .share {
      background: linear-gradient(var(--tint) 0 0) right / var(--share) 18px no-repeat;
    }
  }
`;

const timeMs = (node: OpNode): number => (node.metrics?.rawTime ?? 0) / 1e9;

/** The start and end of an asynchronous copy are credited with all its bytes, in next to no time. */
function utilization(fraction = 0): string {
  return fraction > 1 ? "> 100%" : fraction > 0 ? formatPercent(fraction) : UNKNOWN;
}

/** Device time by program, category and op, with how much of the hardware each used. */
class OpTreeView extends ToolView<Record<string, OpNode>> {
  static override sheets = [styles];
  @state() private withIdle = false;
  /** The nodes that the user has opened or closed. The costliest branch starts open. */
  readonly #expanded = new Map<OpNode, boolean>();

  protected override render(): TemplateResult {
    const trees = Object.entries(this.result.data).filter(([key]) => key.startsWith("by"));
    const [, root] = trees.find(([key]) => key.endsWith("ExcludeIdle") !== this.withIdle) ?? [];
    if (!root?.children?.length)
      return html`<section class="card">
        ${emptyNotice("No ops were recorded", "Try another host.")}
      </section>`;
    return html`<section class="card rest">
      <div class="tree-bar row">
        <b>${formatDuration(timeMs(root))}</b><span class="muted grow">in all</span>
        <label class="row"
          ><input
            type="checkbox"
            .checked=${this.withIdle}
            @change=${() => (this.withIdle = !this.withIdle)}
          />Count idle time</label
        >
        <button aria-label="Download the ops as CSV" @click=${() => this.result.downloadCsv()}>
          ${icon("download")}CSV
        </button>
      </div>
      <div class="tree">
        <table aria-label="Ops">
          <thead>
            <tr>
              <th>Name</th>
              <th>Share</th>
              <th>Time</th>
              <th>Count</th>
              <th>FLOPS used</th>
              <th>HBM used</th>
            </tr>
          </thead>
          <tbody>
            ${this.#renderChildren(root, 0, timeMs(root), true)}
          </tbody>
        </table>
      </div>
    </section>`;
  }

  #renderChildren(
    { children = [], numChildren = 0 }: OpNode,
    depth: number,
    totalMs: number,
    costliest: boolean,
  ): TemplateResult {
    const indent = `padding-left:${depth * 18}px`;
    const rows = children.map((node, i) => {
      const expanded = this.#expanded.get(node) ?? (costliest && i === 0 && depth < 2);
      const share = timeMs(node) / (totalMs || 1);
      const { occurrences, flops, bandwidthUtils: [bandwidth] = [] } = node.metrics ?? {};
      return html`<tr>
          <td><div class="row" .style=${indent}>${this.#renderName(node, expanded)}</div></td>
          <td class="share" .style=${`--share:${100 * share}%`}>${formatPercent(share)}</td>
          <td>${formatDuration(timeMs(node))}</td>
          <td>${occurrences ? formatNumber(occurrences) : UNKNOWN}</td>
          <td>${utilization((flops ?? 0) / share)}</td>
          <td>${utilization(bandwidth)}</td>
        </tr>
        ${expanded ? this.#renderChildren(node, depth + 1, totalMs, costliest && i === 0) : nothing}`;
    });
    const unlisted = numChildren - children.length;
    return html`${rows}${
      unlisted > 0 && children.length > 0
        ? html`<tr>
            <td colspan="6" class="muted">
              <div .style=${indent}>and ${formatNumber(unlisted)} smaller ones</div>
            </td>
          </tr>`
        : nothing
    }`;
  }

  #renderName(node: OpNode, expanded: boolean): TemplateResult {
    const name = abbreviate(node.name);
    const provenance = node.xla?.provenance ?? "";
    if (node.children?.length) {
      const toggle = (): void => {
        this.#expanded.set(node, !expanded);
        this.requestUpdate();
      };
      return html`<button class="quiet" aria-expanded=${expanded} @click=${toggle}>
        ${icon(expanded ? "down" : "right")}<span class="clip">${name}</span>
      </button>`;
    }
    return html`<button
        class="link"
        title=${abbreviate(node.xla?.expression ?? name, 1000)}
        ?disabled=${node.name === "IDLE"}
        @click=${() => this.reveal(node.event, node.name)}
      >
        ${name}
      </button>
      <span class="clip muted origin"
        >${provenance === node.name ? "" : abbreviate(provenance)}</span
      >`;
  }
}

define("tracelane-op-tree-view", OpTreeView);
