import { Task } from "@lit/task";
import { html, nothing, type TemplateResult } from "lit";
import type { NameStatistics, Scope } from "../../engine/types.js";
import type { Selection } from "../state/public-types.js";
import type { DrawerTab } from "../state/workspace.js";
import { define, WorkspaceComponent } from "../ui/component.js";
import { abbreviate, formatCount, formatDuration, formatTime } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import "../ui/table.js";
import type { Column, TableData } from "../ui/table.js";
import { sliceColour } from "../ui/theme.js";
import { drawerStyles } from "./drawer-styles.js";
import { renderDurations } from "./durations.js";
import { renderEventDetails } from "./event-details.js";
import "./flame-graph.js";

const TAB_TITLES: Record<DrawerTab, string> = {
  details: "Details",
  statistics: "Statistics",
  flame: "Flame graph",
  durations: "Durations",
};

const time = (label: string, bar = false): Column => ({
  label,
  numeric: true,
  format: formatDuration,
  bar,
});
const STATISTICS_COLUMNS: Record<keyof NameStatistics, Column> = {
  name: { label: "Name", primary: true },
  count: { label: "Count", numeric: true },
  totalMs: time("Total", true),
  selfMs: time("Self", true),
  minMs: time("Min"),
  p50Ms: time("Median"),
  p90Ms: time("p90"),
  p99Ms: time("p99"),
  maxMs: time("Max"),
};

function statisticsTable(statistics: readonly NameStatistics[]): TableData {
  const keys = Object.keys(STATISTICS_COLUMNS) as (keyof NameStatistics)[];
  const rows = statistics.map((entry) => keys.map((key) => entry[key]));
  return { label: "Statistics", columns: Object.values(STATISTICS_COLUMNS), rows };
}

function scopeOf(selection: Selection | null): Scope {
  return selection?.kind === "range"
    ? { startMs: selection.startMs, endMs: selection.endMs, tracks: selection.tracks }
    : {};
}

const NO_EVENTS = emptyNotice(
  "No events in this range",
  "Drag over other tracks, or on the ruler to take in all of them.",
);

/** What is known of the selection: an event's details, or a range's statistics. */
class Drawer extends WorkspaceComponent {
  static override sheets = [drawerStyles];

  readonly #statistics = new Task(this, {
    args: () => [this.#rangeFor("statistics")] as const,
    task: async ([range]) =>
      range && statisticsTable(await this.workspace.trace.statistics(scopeOf(range))),
  });
  readonly #flame = new Task(this, {
    args: () => [this.#rangeFor("flame")] as const,
    task: async ([range]) => range && this.workspace.trace.flameGraph(scopeOf(range)),
  });
  readonly #distribution = new Task(this, {
    args: () =>
      [
        this.workspace.drawerTab === "durations" ? this.workspace.inspectedName : null,
        this.#rangeFor("durations"),
      ] as const,
    task: async ([name, range]) =>
      name === null ? null : this.workspace.trace.distribution(name, scopeOf(range)),
  });

  protected override render(): unknown {
    const { workspace } = this;
    const { selection, drawerOpen, drawerTab, inspectedName } = workspace;
    if (!selection) return nothing;
    const tabs: DrawerTab[] = selection.kind === "event" ? ["details"] : ["statistics", "flame"];
    if (inspectedName !== null) tabs.push("durations");
    return html`<div class="drawer-bar row">
        ${this.#renderTitle(selection)}
        <div class="tabs">
          ${tabs.map(
            (tab) =>
              html`<button
                aria-current=${drawerOpen && tab === drawerTab ? "page" : "false"}
                @click=${() => workspace.set({ drawerTab: tab, drawerOpen: true })}
              >
                ${TAB_TITLES[tab]}
              </button>`,
          )}
        </div>
        ${iconButton("fit", "Fit the selection", () => workspace.viewport.fit(workspace.selectedRange ?? workspace.viewport.bounds))}
        ${iconButton(drawerOpen ? "down" : "up", drawerOpen ? "Hide the details" : "Show the details", () => workspace.set({ drawerOpen: !drawerOpen }))}
        ${iconButton("close", "Clear the selection", () => workspace.clearSelection())}
      </div>
      ${drawerOpen ? html`<div class="drawer-body">${this.#renderBody(selection)}</div>` : nothing}`;
  }

  /** The selected range, but only while its tab is in view, so that nothing is computed unseen. */
  #rangeFor(tab: DrawerTab): Selection | null {
    const { selection, drawerTab, drawerOpen } = this.workspace;
    return selection?.kind === "range" && drawerOpen && drawerTab === tab ? selection : null;
  }

  #renderTitle(selection: Selection): TemplateResult {
    if (selection.kind === "event") {
      const { name, durationMs } = selection.event;
      return html`<span
          class="swatch"
          .style=${`background:${sliceColour(this.theme, name)}`}
        ></span>
        <b class="clip">${abbreviate(name)}</b
        ><span class="muted">${durationMs > 0 ? formatDuration(durationMs) : ""}</span>`;
    }
    const { startMs, endMs, tracks } = selection;
    const [from, to] = [startMs, endMs].map((ms) => formatTime(ms, (endMs - startMs) / 1000));
    return html`<b>${formatDuration(endMs - startMs)}</b>
      <span class="muted clip"
        >${from} to ${to}, on ${tracks ? formatCount(tracks.length, "track") : "all tracks"}. Events
        count with their whole duration.</span
      >`;
  }

  #renderBody(selection: Selection): unknown {
    const { workspace, theme } = this;
    const onCancel = (): void => workspace.clearSelection();
    if (workspace.drawerTab === "durations") {
      return renderTask(
        this.#distribution,
        { label: "Collecting durations", onCancel },
        (distribution) =>
          distribution && renderDurations(workspace, workspace.inspectedName ?? "", distribution),
      );
    }
    if (selection.kind === "event") return renderEventDetails(workspace, selection.event);
    if (workspace.drawerTab === "flame") {
      return renderTask(this.#flame, { label: "Merging call paths", onCancel }, (nodes) =>
        nodes?.length
          ? html`<tracelane-flame-graph
              .workspace=${workspace}
              .theme=${theme}
              .nodes=${nodes}
            ></tracelane-flame-graph>`
          : NO_EVENTS,
      );
    }
    return renderTask(this.#statistics, { label: "Counting events", onCancel }, (table) => {
      if (!table?.rows.length) return NO_EVENTS;
      const inspect = (row: number): void =>
        workspace.set({ inspectedName: String(table.rows[row]?.[0]), drawerTab: "durations" });
      return html`<tracelane-table .data=${table} .onActivate=${inspect}></tracelane-table>`;
    });
  }
}

define("tracelane-drawer", Drawer);
