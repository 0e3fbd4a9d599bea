import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { define } from "../../ui/component.js";
import { abbreviate, formatBytes, formatDuration, formatPercent } from "../../ui/format.js";
import { emptyNotice } from "../../ui/notices.js";
import "../../ui/table.js";
import type { TableData } from "../../ui/table.js";
import { withAlpha } from "../../ui/theme.js";
import { axis, chart, tooltipColours } from "../chart.js";
import { figures, picker } from "../page-parts.js";
import { ToolView } from "./tool-view.js";

/** The parts of `memory_profile` that are shown. As in all proto JSON, 64-bit integers are text. */
interface Usage {
  stackReservedBytes: string;
  heapAllocatedBytes: string;
  fragmentation: number;
  peakBytesInUse: string;
}

interface Activity {
  memoryActivity: string;
  requestedBytes: string;
  allocationBytes: string;
  tfOpName: string;
  regionType: string;
  dataType: string;
  tensorShape: string;
}

interface Snapshot {
  timeOffsetPs: string;
  aggregationStats: Usage;
  activityMetadata: Activity;
  event?: number;
}

interface Allocator {
  memoryProfileSnapshots: Snapshot[];
  sampledTimelineSnapshots: Snapshot[];
  profileSummary: { peakStats: Usage; peakStatsTimePs: string; memoryCapacity: string };
  activeAllocations: { snapshotIndex: string; specialIndex: string; numOccurrences: string }[];
  specialAllocations: Activity[];
}

const bytesInUse = (usage: Usage): number =>
  Number(usage.stackReservedBytes) + Number(usage.heapAllocatedBytes);

/** Leaves out what the allocator does not report. */
function headlinesOf({
  profileSummary: { peakStats, memoryCapacity },
}: Allocator): [string, string][] {
  const headlines: [string, string][] = [["Peak", formatBytes(bytesInUse(peakStats))]];
  if (Number(memoryCapacity) > bytesInUse(peakStats))
    headlines.push(["Capacity", formatBytes(Number(memoryCapacity))]);
  if (peakStats.fragmentation > 0)
    headlines.push(["Fragmentation at the peak", formatPercent(peakStats.fragmentation)]);
  return headlines;
}

function allocationTable({
  activeAllocations,
  memoryProfileSnapshots,
  specialAllocations,
}: Allocator): TableData {
  const bytes = (label: string, bar = false) => ({
    label,
    numeric: true,
    format: formatBytes,
    bar,
  });
  return {
    label: "Allocations at the peak",
    columns: [
      { label: "Op", primary: true },
      bytes("Total", true),
      { label: "Count", numeric: true },
      bytes("Each"),
      bytes("Requested"),
      { label: "Region" },
      { label: "Type" },
      { label: "Shape" },
    ],
    rows: activeAllocations.map(({ snapshotIndex, specialIndex, numOccurrences }) => {
      const activity =
        memoryProfileSnapshots[Number(snapshotIndex)]?.activityMetadata ??
        specialAllocations[Number(specialIndex)];
      if (!activity) return [];
      const { tfOpName, allocationBytes, requestedBytes, regionType, dataType, tensorShape } =
        activity;
      const [count, each] = [Number(numOccurrences), Number(allocationBytes)];
      return [
        tfOpName,
        count * each,
        count,
        each,
        Number(requestedBytes),
        regionType,
        dataType === "INVALID" ? null : dataType,
        tensorShape,
      ];
    }),
  };
}

/** An allocator's use over time, and what it held at its peak. */
class MemoryView extends ToolView<{ memoryProfilePerAllocator?: Record<string, Allocator> }> {
  @state() private chosen: number | null = null;

  protected override render(): TemplateResult {
    const { memoryProfilePerAllocator = {} } = this.result.data;
    const allocators = Object.values(memoryProfilePerAllocator);
    const peaks = allocators.map(({ profileSummary }) => bytesInUse(profileSummary.peakStats));
    const index = this.chosen ?? peaks.indexOf(Math.max(...peaks));
    const allocator = allocators[index];
    if (!allocator)
      return html`<section class="card">
        ${emptyNotice("No allocations were recorded", "Try another host.")}
      </section>`;

    const peak = allocator.sampledTimelineSnapshots.find(
      (snapshot) => bytesInUse(snapshot.aggregationStats) === peaks[index],
    );
    const revealRow = (row: number): void =>
      this.#revealSnapshot(
        allocator.memoryProfileSnapshots[Number(allocator.activeAllocations[row]?.snapshotIndex)] ??
          peak,
      );
    return html`<section class="card padded">
        <div class="heading">
          <div class="grow">${figures(headlinesOf(allocator))}</div>
          ${picker("Allocator", Object.keys(memoryProfilePerAllocator), index, (i) => (this.chosen = i))}
          ${peak ? html`<button @click=${() => this.#revealSnapshot(peak)}>Show the peak</button>` : nothing}
        </div>
        ${this.#renderCurve(allocator.sampledTimelineSnapshots, peaks[index] ?? 0)}
      </section>
      <section class="card rest">
        <h3>Held at the peak</h3>
        <tracelane-table
          .data=${guard([allocator], () => allocationTable(allocator))}
          .onActivate=${revealRow}
          .onDownload=${() => this.result.downloadCsv()}
        ></tracelane-table>
      </section>`;
  }

  #revealSnapshot(snapshot: Snapshot | undefined): void {
    if (snapshot) this.reveal(snapshot.event, snapshot.activityMetadata.tfOpName);
  }

  #renderCurve(snapshots: readonly Snapshot[], peakBytes: number): unknown {
    const { theme } = this;
    // The axis picks round numbers, which are round sizes only in the unit that the peak is written in.
    const unitBytes = 1024 ** Math.floor(Math.log2(Math.max(1, peakBytes)) / 10);
    const cause = (index = 0): string => {
      const {
        memoryActivity = "",
        allocationBytes = "0",
        tfOpName = "",
      } = snapshots[index]?.activityMetadata ?? {};
      return `${memoryActivity === "ALLOCATION" ? "+" : "−"}${formatBytes(Math.abs(Number(allocationBytes)))} ${abbreviate(tfOpName, 70)}`;
    };
    return chart<"line">("Memory in use over time", [snapshots, theme], () => ({
      onPick: (index) => this.#revealSnapshot(snapshots[index]),
      config: {
        type: "line",
        data: {
          datasets: [
            {
              data: snapshots.map(({ timeOffsetPs, aggregationStats }) => ({
                x: Number(timeOffsetPs) / 1e9,
                y: bytesInUse(aggregationStats) / unitBytes,
              })),
              stepped: true,
              fill: true,
              borderWidth: 1.5,
              pointRadius: 0,
              borderColor: theme.parts.compute,
              backgroundColor: withAlpha(theme.parts.compute, 0.18),
            },
          ],
        },
        options: {
          interaction: { mode: "nearest", axis: "x", intersect: false },
          scales: {
            x: { ...axis(theme, formatDuration), type: "linear" },
            y: {
              ...axis(theme, (units) => formatBytes(units * unitBytes)),
              beginAtZero: true,
            },
          },
          plugins: {
            tooltip: {
              ...tooltipColours(theme),
              displayColors: false,
              callbacks: {
                title: ([item]) =>
                  `${formatBytes((item?.parsed.y ?? 0) * unitBytes)} at ${formatDuration(item?.parsed.x ?? null)}`,
                label: (item) => cause(item.dataIndex),
              },
            },
          },
        },
      },
    }));
  }
}

define("tracelane-memory-view", MemoryView);
