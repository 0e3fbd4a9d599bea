/** The column of names beside the canvas. Only the lanes on screen have elements. */

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { Track } from "../../engine/types.js";
import { FOLDED_ROWS } from "../state/track-list.js";
import type { Workspace } from "../state/workspace.js";
import { clipMiddle } from "../ui/clip-middle.js";
import { abbreviate, formatCount, formatNumber } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import type { Frame, Pane } from "./frame.js";
import { type GroupLane, RULER_HEIGHT, STEP_ROW_HEIGHT, type TrackLane } from "./layout.js";

/** Far larger offsets would be rounded. */
const MAX_SLIDE_PIXELS = 16_384;

function groupBadge({ collapsed, trackCount, process, label }: GroupLane): unknown {
  if (collapsed) return html`<span class="badge">${formatNumber(trackCount)}</span>`;
  const kind = process?.kind;
  if ((kind !== "gpu" && kind !== "tpu") || label.toLowerCase().includes(kind)) return nothing;
  return html`<span class="badge">${kind.toUpperCase()}</span>`;
}

function groupHeader({ tracks }: Workspace, lane: GroupLane, stuck: boolean): TemplateResult {
  const label =
    stuck && tracks.hosts.length > 1 ? `${tracks.hostName(lane.host)} › ${lane.label}` : lane.label;
  return html`<button
    class="group ${lane.process ? "" : "host"}"
    title=${abbreviate(label)}
    aria-label=${abbreviate(label) || "Unnamed"}
    aria-expanded=${!lane.collapsed}
    @click=${() => tracks.toggleCollapsed(lane.key)}
  >
    ${icon(lane.collapsed ? "right" : "down")}<span class="grow"
      >${clipMiddle(label || "Unnamed")}</span
    >
    ${groupBadge(lane)}
  </button>`;
}

/** Where a pinned track comes from, in few words: `GPU 0` of `python3 (GPU 0)`, `TPU:1` of `/device:TPU:1`. */
function originOf({ tracks }: Workspace, track: Track): string {
  if (tracks.isAdded(track.id)) return "Query";
  const name = abbreviate(tracks.processName(track));
  const process = /\(([^()]+)\)$/.exec(name)?.[1] ?? name.replace(/^\/\w+:/, "");
  return tracks.hosts.length > 1 ? `${tracks.hostName(track.host)} ${process}` : process;
}

function derivedToggle({ tracks }: Workspace, track: Track): unknown {
  const shown = tracks.showsDerived(track.id);
  if (shown === undefined) return nothing;
  return html`<button
    class="quiet twisty"
    title="Show or hide its derived tracks"
    aria-label="Derived tracks of ${abbreviate(track.name)}"
    aria-expanded=${shown}
    @click=${() => tracks.toggleDerived(track.id)}
  >
    ${icon(shown ? "down" : "right")}
  </button>`;
}

function trackHeader(workspace: Workspace, { track, group }: TrackLane): TemplateResult {
  const { tracks } = workspace;
  const inPlace = group !== null && !tracks.isFiltered;
  const source = inPlace ? tracks.sourceOf(track.id) : undefined;
  const isNested = source !== undefined && tracks.isListed(source);
  const name = abbreviate(track.name) || "Unnamed";
  const about = `${abbreviate(tracks.describe(track.id))}\n${formatCount(track.events, "event")}${track.derived ? ", derived by Tracelane" : ""}`;
  return html`<div class="track ${track.derived ? "derived" : ""} ${isNested ? "nested" : ""}">
    <div class="row">
      ${inPlace ? derivedToggle(workspace, track) : nothing}
      <span class="grow name" title=${about}
        >${clipMiddle(isNested ? name.replace(/ - .*/s, "") : name.trim())}</span
      >
      ${group ? nothing : html`<span class="origin muted" title=${about}>${clipMiddle(originOf(workspace, track))}</span>`}
      <button
        class="quiet pin"
        aria-label="Pin ${name}"
        title=${group ? "Pin to the top" : "Unpin"}
        aria-pressed=${!group}
        @click=${() => tracks.togglePinned(track.id)}
      >
        ${icon("pin")}
      </button>
    </div>
    ${
      track.rows > FOLDED_ROWS
        ? html`<button class="link" @click=${() => tracks.toggleUnfolded(track.id)}>
            ${tracks.unfolded.has(track.id) ? `Show only ${FOLDED_ROWS} rows` : `Show all ${formatNumber(track.rows)} rows`}
          </button>`
        : nothing
    }
  </div>`;
}

/** Scrolling moves one box, by `slidePixels`, and leaves the lanes in it as they are. */
function paneHeaders(workspace: Workspace, pane: Pane, slidePixels: number | null): TemplateResult {
  const headers = repeat(
    pane.lanes,
    ({ lane }) => lane.key,
    ({ lane, top }) => {
      // A tall track keeps its name in view for as long as any of it is.
      const bottom = Math.min(top + lane.height, pane.bottom + 48) - pane.top;
      const from =
        lane.kind === "group" ? top - pane.top : Math.min(Math.max(top - pane.top, 0), bottom - 24);
      const header = () =>
        lane.kind === "group"
          ? groupHeader(workspace, lane, slidePixels === null)
          : trackHeader(workspace, lane);
      const place = `top:${from + (slidePixels ?? 0)}px;height:${bottom - from}px`;
      return html`<div class="lane" .style=${place}>${guard([lane], header)}</div>`;
    },
  );
  return html`<div class="pane" .style=${`top:${pane.top}px;height:${pane.bottom - pane.top}px`}>
    <div .style=${`translate:0 ${-(slidePixels ?? 0)}px`}>${headers}</div>
  </div>`;
}

function stepHeaders(workspace: Workspace, frame: Frame): unknown {
  const row = (content: unknown, i = 0): TemplateResult =>
    html`<div
      class="lane steps row"
      .style=${`top:${RULER_HEIGHT + i * STEP_ROW_HEIGHT}px;height:${STEP_ROW_HEIGHT}px`}
    >
      ${content}
    </div>`;
  if (workspace.derivation === "running")
    return row(html`<span class="muted">Finding steps…</span>`);
  if (workspace.derivation === "waiting") {
    return row(
      html`<button class="link" @click=${() => void workspace.derive()}>
        Find steps and flows
      </button>`,
    );
  }
  if (workspace.derivation === "failed") {
    return row(
      html`<button class="link" @click=${() => void workspace.deriveAgain()}>
        Look for steps again
      </button>`,
    );
  }
  return frame.stepHosts.map((host, i) => {
    const notes = [
      ...(workspace.tracks.hosts.length > 1 ? [workspace.tracks.hostName(host)] : []),
      ...(workspace.steps.get(host)?.[0]?.inferred ? ["inferred"] : []),
    ];
    return row(
      html`<b>Steps</b><span class="muted grow">${clipMiddle(notes.join(", "))}</span>`,
      i,
    );
  });
}

export function renderHeaders(workspace: Workspace, frame: Frame): TemplateResult {
  return html`${stepHeaders(workspace, frame)} ${paneHeaders(workspace, frame.fixed, null)}
  ${paneHeaders(workspace, frame.scrolled, (frame.scrollTop + frame.scrolled.top - frame.scrollOrigin) % MAX_SLIDE_PIXELS)}`;
}
