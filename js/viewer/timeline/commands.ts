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

function command(
  group: Command["group"],
  keys: string[],
  title: string,
  run: (workspace: Workspace) => Promise<void> | void,
): Command {
  return { group, keys, title, run: ({ workspace }) => run(workspace) };
}

export const COMMANDS: readonly Command[] = [
  command("Move", ["W", "+", "="], "Zoom in", ({ viewport }) => viewport.zoom(1.6)),
  command("Move", ["S", "-"], "Zoom out", ({ viewport }) => viewport.zoom(1 / 1.6)),
  command("Move", ["A"], "Pan left", ({ viewport }) => viewport.pan(-0.2)),
  command("Move", ["D"], "Pan right", ({ viewport }) => viewport.pan(0.2)),
  command("Move", ["0"], "Show the whole trace", ({ viewport }) => viewport.showAll()),
  command("Move", ["F"], "Centre the selection, then fit it", goToSelection),
  command("Select", ["←", ","], "Previous event", (workspace) =>
    moveAlongRow(workspace, "previous"),
  ),
  command("Select", ["→", "."], "Next event", (workspace) => moveAlongRow(workspace, "next")),
  command("Select", ["↑"], "Event above", (workspace) => moveVertically(workspace, -1)),
  command("Select", ["↓"], "Event below", (workspace) => moveVertically(workspace, 1)),
  command("Select", ["["], "Follow a flow back", (workspace) => followFlow(workspace, "in")),
  command("Select", ["]"], "Follow a flow forward", (workspace) => followFlow(workspace, "out")),
  command("Select", ["R"], "Select the event's range, or the view", (workspace) =>
    workspace.selectRange(workspace.selectedRange ?? workspace.viewport.range),
  ),
  command("Select", ["Shift+R"], "Select that range on one track", selectOnOwnTracks),
  command("Select", ["Shift+↑"], "Add the track above to the range", (workspace) =>
    addTrackToRange(workspace, "above"),
  ),
  command("Select", ["Shift+↓"], "Add the track below to the range", (workspace) =>
    addTrackToRange(workspace, "below"),
  ),
  command("Select", ["Shift+←"], "Start the range earlier", (workspace) =>
    widenRange(workspace, "earlier"),
  ),
  command("Select", ["Shift+→"], "End the range later", (workspace) =>
    widenRange(workspace, "later"),
  ),
  command("Select", ["M"], "Mark the selection, or clear the mark", (workspace) =>
    mark(workspace, false),
  ),
  command("Select", ["Shift+M"], "Keep a mark, or clear all marks", (workspace) =>
    mark(workspace, true),
  ),
  command("Select", ["Q"], "Show or hide the details", (workspace) =>
    workspace.set({ drawerOpen: !workspace.drawerOpen }),
  ),
  command("Select", ["Esc"], "Clear the selection", (workspace) => workspace.clearSelection()),
  {
    group: "Find",
    keys: ["/", "Ctrl+F"],
    title: "Search events",
    run: (page) => page.focusField("search"),
  },
  command("Find", ["Enter"], "Next hit", (workspace) => workspace.stepSearch(1)),
  command("Find", ["Shift+Enter"], "Previous hit", (workspace) => workspace.stepSearch(-1)),
  {
    group: "Find",
    keys: ["Ctrl+P"],
    title: "Filter tracks",
    run: (page) => page.focusField("filter"),
  },
  command("Find", ["K"], "Show or hide the step's critical path", (workspace) =>
    workspace.togglePath(),
  ),
  command("Find", ["P"], "Pin or unpin the selection's track", pinSelection),
  command("Find", ["C"], "Collapse or expand all groups", ({ tracks }) =>
    tracks.toggleAllCollapsed(),
  ),
  command("Find", ["V"], "Hide or show all derived tracks", ({ tracks }) =>
    tracks.toggleAllDerived(),
  ),
  ...DRAG_MODES.map(({ mode, title }, i) =>
    command("Drag mode", [String(i + 1)], title, (workspace) => workspace.set({ dragMode: mode })),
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
