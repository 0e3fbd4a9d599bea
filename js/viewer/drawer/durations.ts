import { html, type TemplateResult } from "lit";
import type { NameDistribution } from "../../engine/types.js";
import type { Workspace } from "../state/workspace.js";
import { abbreviate, formatCount, formatDuration, formatTime } from "../ui/format.js";
import { emptyNotice } from "../ui/notices.js";

/** A name's durations as a histogram, beside its slowest instances. */
export function renderDurations(
  workspace: Workspace,
  name: string,
  { count, bins, slowest, where }: NameDistribution & { where: string },
): TemplateResult {
  if (count === 0) return emptyNotice("No durations", "Counter samples have none.");
  const { selection } = workspace;
  const selected = selection?.kind === "event" ? selection.event : null;
  const peak = Math.max(...bins.map((bin) => bin.count));
  const own = selected ? bins.findLast((bin) => selected.durationMs >= bin.fromMs) : undefined;
  const edges = [
    bins[0]?.fromMs,
    ...(bins.length > 2 ? [bins[bins.length >> 1]?.fromMs] : []),
    bins.at(-1)?.toMs,
  ];
  return html`<div class="details durations">
    <div class="histogram">
      <p class="row">
        <b class="clip">${abbreviate(workspace.names.short(name))}</b
        ><span class="muted clip">${formatCount(count, "event")} ${where}</span>
      </p>
      <div class="bins" role="list" aria-label="Histogram of durations">
        ${bins.map((bin) => {
          const about = `${formatCount(bin.count, "event")} from ${formatDuration(bin.fromMs)} to ${formatDuration(bin.toMs)}`;
          const height = bin.count === 0 ? "0" : `max(3px, ${(100 * bin.count) / peak}%)`;
          return html`<div
            role="listitem"
            title=${about}
            aria-label=${about}
            class=${bin === own ? "own" : ""}
            .style=${`--height:${height}`}
          ></div>`;
        })}
      </div>
      <p class="axis muted">
        ${edges.map((ms) => html`<span>${formatDuration(ms ?? null)}</span>`)}
      </p>
    </div>
    <div class="slowest">
      <h3>Slowest</h3>
      <ol>
        ${slowest.map(
          (event) =>
            html`<li>
              <button
                class="quiet"
                aria-pressed=${event.id === selected?.id}
                @click=${() => workspace.run(workspace.selectInstance(event.id))}
              >
                <b>${formatDuration(event.durationMs)}</b>
                <span class="clip grow"
                  >at ${formatTime(event.startMs, 1e-3)} ·
                  ${abbreviate(workspace.tracks.get(event.track)?.name ?? "")}</span
                >
              </button>
            </li>`,
        )}
      </ol>
    </div>
  </div>`;
}
