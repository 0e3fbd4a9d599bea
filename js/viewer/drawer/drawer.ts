import { html, nothing, type TemplateResult } from "lit";
import type { NameStatistics, Scope } from "../../engine/types.js";
import type { DrawerTab, Selection } from "../state/public-types.js";
import { rangeQuery } from "../state/range-query.js";
import type { RangeSelection } from "../state/workspace.js";
import { define, WorkspaceComponent } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { abbreviate, formatCount, formatDuration, formatTime } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import { listSource } from "../ui/table/list-source.js";
import type { Column, Row } from "../ui/table/source.js";
import { dataTable } from "../ui/table/table.js";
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

const STATISTICS_COLUMNS: readonly (Column & { id: keyof NameStatistics })[] = [
  { id: "name", label: "Name", unit: "text" },
  { id: "count", label: "Count", unit: "count" },
  { id: "totalMs", label: "Total", unit: "ms", bar: true },
  { id: "selfMs", label: "Self", unit: "ms", bar: true },
  { id: "minMs", label: "Min", unit: "ms" },
  { id: "p50Ms", label: "Median", unit: "ms" },
  { id: "p90Ms", label: "p90", unit: "ms" },
  { id: "p99Ms", label: "p99", unit: "ms" },
  { id: "maxMs", label: "Max", unit: "ms" },
];

const NO_EVENTS = emptyNotice(
  "No events in this range",
  "Drag over other tracks, or on the ruler to take in all of them.",
);

/** What is known of the selection: an event's details, or a range's statistics. */
class Drawer extends WorkspaceComponent {
  static override sheets = [drawerStyles];

  readonly #statistics = new EngineTask(this, {
    args: () => [this.#rangeFor("statistics")] as const,
    task: async ([range], { signal }) => {
      const statistics = range
        ? await this.workspace.trace.statistics({ ...this.#scopeOf(range), signal })
        : [];
      const rows = statistics.map((entry) => ({ ...entry }));
      return listSource("Statistics", STATISTICS_COLUMNS, rows);
    },
  });
  readonly #flame = new EngineTask(this, {
    args: () => [this.#rangeFor("flame")] as const,
    task: async ([range], { signal }) =>
      range && this.workspace.trace.flameGraph({ ...this.#scopeOf(range), signal }),
  });
  readonly #distribution = new EngineTask(this, {
    args: () => {
      const { drawerTab, inspectedName, countedRange } = this.workspace;
      return [
        drawerTab === "durations" ? inspectedName : null,
        countedRange,
        this.#derivedTrack,
      ] as const;
    },
    task: async ([name, range, track], { signal }) => {
      if (name === null) return null;
      const { scope, where } = this.#durationsScope(range, track);
      return { ...(await this.workspace.trace.distribution(name, { ...scope, signal })), where };
    },
  });

  protected override render(): unknown {
    const { workspace } = this;
    const { selection, drawerOpen, drawerTab, drawerTabs: tabs } = workspace;
    if (!selection) return nothing;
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
        ${this.#renderQueryButton(selection)}
        ${iconButton("fit", "Fit the selection", () => workspace.viewport.fit(workspace.selectedRange ?? workspace.viewport.bounds))}
        ${iconButton(drawerOpen ? "down" : "up", drawerOpen ? "Hide the details" : "Show the details", () => workspace.set({ drawerOpen: !drawerOpen }))}
        ${iconButton("close", "Clear the selection", () => workspace.clearSelection())}
      </div>
      ${drawerOpen ? html`<div class="drawer-body">${this.#renderBody(selection)}</div>` : nothing}`;
  }

  /** The selected range, but only while its tab is in view, so that nothing is computed unseen. */
  #rangeFor(tab: DrawerTab): RangeSelection | null {
    const { countedRange, drawerTab, drawerOpen } = this.workspace;
    return drawerOpen && drawerTab === tab ? countedRange : null;
  }

  #scopeOf({ startMs, endMs, tracks }: RangeSelection): Scope {
    return { startMs, endMs, tracks: tracks && this.workspace.tracks.withoutRepeats(tracks) };
  }

  #durationsScope(
    range: RangeSelection | null,
    derivedTrack: number | null,
  ): { scope: Scope; where: string } {
    if (range) return { scope: this.#scopeOf(range), where: "in the selection" };
    if (derivedTrack === null) return { scope: {}, where: "in the whole trace" };
    return { scope: { tracks: [derivedTrack] }, where: "on this derived track" };
  }

  /** The selected event's track, if it is derived. Its events share their names with others of the file. */
  get #derivedTrack(): number | null {
    const { selection, tracks } = this.workspace;
    const track = selection?.kind === "event" ? tracks.get(selection.event.track) : undefined;
    return track?.derived ? track.id : null;
  }

  #describeTracks(range: RangeSelection): string {
    const counted = this.#scopeOf(range).tracks;
    if (!range.tracks || !counted) return "all tracks of the file";
    const leftOut = range.tracks.length - counted.length;
    const note = leftOut > 0 ? ` (${formatCount(leftOut, "derived track")} left out)` : "";
    return formatCount(counted.length, "track") + note;
  }

  /** Derived tracks are in no table, and a preview's ids and times are not those of the whole run. */
  #renderQueryButton(selection: Selection): unknown {
    if (selection.kind !== "range" || this.workspace.isPreview) return nothing;
    const scope = this.#scopeOf(selection);
    if (scope.tracks?.some((id) => this.workspace.tracks.get(id)?.derived)) return nothing;
    const open = (): void => this.workspace.openQuery(rangeQuery(scope));
    return html`<button class="quiet" @click=${open}>Open as a query</button>`;
  }

  #renderTitle(selection: Selection): TemplateResult {
    if (selection.kind === "event") {
      const { name, durationMs } = selection.event;
      return html`<span
          class="swatch"
          .style=${`background:${sliceColour(this.theme, name)}`}
        ></span>
        <b class="clip">${abbreviate(this.workspace.names.short(name))}</b
        ><span class="muted">${durationMs > 0 ? formatDuration(durationMs) : ""}</span>`;
    }
    const { startMs, endMs } = selection;
    const [from, to] = [startMs, endMs].map((ms) => formatTime(ms, (endMs - startMs) / 1000));
    return html`<b>${formatDuration(endMs - startMs)}</b>
      <span class="muted clip"
        >${from} to ${to}, on ${this.#describeTracks(selection)}. Events count with their whole
        duration.</span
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
    if (selection.kind === "event" && workspace.drawerTab === "details")
      return renderEventDetails(workspace, selection.event);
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
    return renderTask(this.#statistics, { label: "Counting events", onCancel }, (source) => {
      if (source.totalRows === 0) return NO_EVENTS;
      const onActivate = (row: Row): void =>
        workspace.set({ inspectedName: String(row.name), drawerTab: "durations" });
      return dataTable({ workspace, key: "timeline.statistics", source, onActivate });
    });
  }
}

define("tracelane-drawer", Drawer);
