/** What the keys do on the timeline. The help and the command palette list the same table. */

import type { DragMode, Workspace } from "../state/workspace.js";
import { followFlow, goToSelection, moveAlongRow, moveVertically } from "./navigation.js";
import { addTrackToRange, selectOnOwnTracks, widenRange } from "./range-keys.js";

/** What commands need of the page that they run on. */
export interface CommandTarget {
  workspace: Workspace;
  focusField(name: "search" | "filter"): void;
}

export interface Command {
  group: "Move" | "Select" | "Find" | "Drag mode";
  title: string;
  /** As `keyName` gives them. */
  keys: readonly string[];
  run(target: CommandTarget): Promise<void> | void;
}

export const DRAG_MODES: readonly { mode: DragMode; title: string }[] = [
  { mode: "select", title: "Drag to select" },
  { mode: "pan", title: "Drag to pan" },
  { mode: "zoom", title: "Drag to zoom" },
  { mode: "measure", title: "Drag to measure" },
];

function mark(workspace: Workspace, kept: boolean): void {
  if (workspace.selectedRange) workspace.addMark(workspace.selectedRange, kept);
  else workspace.set({ marks: kept ? [] : workspace.marks.filter((each) => each.kept) });
}

function pinSelection({ selection, tracks }: Workspace): void {
  if (selection?.kind === "event") tracks.togglePinned(selection.event.track);
}

function on(
  group: Command["group"],
  keys: string[],
  title: string,
  run: (workspace: Workspace) => Promise<void> | void,
): Command {
  return { group, keys, title, run: ({ workspace }) => run(workspace) };
}

export const COMMANDS: readonly Command[] = [
  on("Move", ["W", "+", "="], "Zoom in", (w) => w.viewport.zoom(1.6)),
  on("Move", ["S", "-"], "Zoom out", (w) => w.viewport.zoom(1 / 1.6)),
  on("Move", ["A"], "Pan left", (w) => w.viewport.pan(-0.2)),
  on("Move", ["D"], "Pan right", (w) => w.viewport.pan(0.2)),
  on("Move", ["0"], "Show the whole trace", (w) => w.viewport.showAll()),
  on("Move", ["F"], "Centre the selection, then fit it", goToSelection),
  on("Select", ["←", ","], "Previous event", (w) => moveAlongRow(w, "previous")),
  on("Select", ["→", "."], "Next event", (w) => moveAlongRow(w, "next")),
  on("Select", ["↑"], "Event above", (w) => moveVertically(w, -1)),
  on("Select", ["↓"], "Event below", (w) => moveVertically(w, 1)),
  on("Select", ["["], "Follow a flow back", (w) => followFlow(w, "in")),
  on("Select", ["]"], "Follow a flow forward", (w) => followFlow(w, "out")),
  on("Select", ["R"], "Select the event's range, or the view", (w) =>
    w.selectRange(w.selectedRange ?? w.viewport.range),
  ),
  on("Select", ["Shift+R"], "Select that range on one track", selectOnOwnTracks),
  on("Select", ["Shift+↑"], "Add the track above to the range", (w) => addTrackToRange(w, "above")),
  on("Select", ["Shift+↓"], "Add the track below to the range", (w) => addTrackToRange(w, "below")),
  on("Select", ["Shift+←"], "Start the range earlier", (w) => widenRange(w, "earlier")),
  on("Select", ["Shift+→"], "End the range later", (w) => widenRange(w, "later")),
  on("Select", ["M"], "Mark the selection, or clear the mark", (w) => mark(w, false)),
  on("Select", ["Shift+M"], "Keep a mark, or clear all marks", (w) => mark(w, true)),
  on("Select", ["Q"], "Show or hide the details", (w) => w.set({ drawerOpen: !w.drawerOpen })),
  on("Select", ["Esc"], "Clear the selection", (w) => w.clearSelection()),
  {
    group: "Find",
    keys: ["/", "Ctrl+F"],
    title: "Search events",
    run: (page) => page.focusField("search"),
  },
  on("Find", ["Enter"], "Next hit", (w) => w.stepSearch(1)),
  on("Find", ["Shift+Enter"], "Previous hit", (w) => w.stepSearch(-1)),
  {
    group: "Find",
    keys: ["Ctrl+P"],
    title: "Filter tracks",
    run: (page) => page.focusField("filter"),
  },
  on("Find", ["P"], "Pin or unpin the selection's track", pinSelection),
  on("Find", ["C"], "Collapse or expand all groups", (w) => w.tracks.toggleAllCollapsed()),
  ...DRAG_MODES.map(({ mode, title }, i) =>
    on("Drag mode", [String(i + 1)], title, (w) => w.set({ dragMode: mode })),
  ),
];

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** Names a key press, such as `Ctrl+Shift+P`. Cmd counts as Ctrl, and Shift is left out where it made the character. */
export function keyName(event: KeyboardEvent): string {
  const key =
    KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const modifiers = [
    event.ctrlKey || event.metaKey ? "Ctrl+" : "",
    event.altKey ? "Alt+" : "",
    event.shiftKey && /^[A-Z←→↑↓]/.test(key) ? "Shift+" : "",
  ];
  return modifiers.join("") + key;
}

/** Whether a key press belongs to the control that it was made in. */
export function isForControl(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (event.defaultPrevented || !(target instanceof Element)) return true;
  if (target.closest("dialog")) return true;
  if (event.ctrlKey || event.metaKey) return false;
  return (
    target.closest(
      event.key === "Enter"
        ? "input, select, textarea, button, a, summary"
        : "input, select, textarea",
    ) !== null
  );
}
