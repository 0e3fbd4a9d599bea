import { html, nothing, type TemplateResult } from "lit";
import type { Table } from "../../../engine/table-types.js";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { renderTask } from "../../ui/notices.js";
import type { Row } from "../../ui/table/source.js";
import { formatValue, isNumeric } from "../../ui/units.js";
import { openTable, renderEngineTable } from "../engine-table.js";
import { figures, keptChoice, picker } from "../page-parts.js";
import { renderMemoryCurve } from "./memory-chart.js";
import { renderNoRows, renderNotes, ToolView } from "./table-view.js";

/** Leaves out what the allocator does not report. */
function headlinesOf({ columns }: Table, peak: Row): [string, string][] {
  return columns
    .filter(
      ({ id, unit, detail }) => isNumeric(unit) && unit !== "event" && !detail && peak[id] !== null,
    )
    .map(({ id, label, unit }) => [label, formatValue(peak[id], unit)]);
}

/** An allocator's use over time, and what it held at its peak. */
class MemoryView extends ToolView {
  readonly #peaks = new EngineTask(this, {
    args: (): [] => [],
    task: (_, { signal }) =>
      this.workspace.trace.table("memory_peaks", {
        ...this.options,
        sort: "peak_bytes",
        descending: true,
        signal,
      }),
  });
  readonly #allocator = new EngineTask(this, {
    args: () => [this.#peaks.value?.rows[this.#choice.index]] as const,
    task: async ([peak], { signal }) => {
      if (!peak) return null;
      const options = {
        ...this.options,
        where: { host: peak.host ?? null, allocator: peak.allocator ?? null },
      };
      const { rows } = await this.workspace.trace.table("memory_timeline", { ...options, signal });
      return {
        peak,
        samples: rows,
        blocks: await openTable(this.workspace, "peak_blocks", options, signal),
      };
    },
  });

  get #titles(): string[] {
    const hasManyHosts = this.workspace.trace.info.hosts.length > 1;
    const peaks = this.#peaks.value?.rows ?? [];
    return peaks.map(({ host, allocator }) =>
      hasManyHosts ? `${allocator} on ${host}` : String(allocator),
    );
  }

  get #choice(): ReturnType<typeof keptChoice> {
    return keptChoice(this.workspace, "tools.memory_peaks.allocator", this.#titles);
  }

  protected override render(): unknown {
    return this.renderResult(this.#peaks, (peaks) => {
      if (peaks.totalRows === 0) return renderNoRows();
      return renderTask(
        this.#allocator,
        this.waiting("Finding what was held at the peak"),
        (allocator) => {
          if (!allocator) return nothing;
          return html`${renderNotes([...new Set([...peaks.notes, ...allocator.blocks.notes])])}
            ${this.#renderCurve(peaks, allocator.peak, allocator.samples)}
            <section class="card rest">
              <h3>${allocator.blocks.label}</h3>
              ${renderEngineTable(this.workspace, "tools.memory_peaks", allocator.blocks)}
            </section>`;
        },
      );
    });
  }

  #renderCurve(peaks: Table, peak: Row, samples: readonly Row[]): TemplateResult {
    const { workspace, theme } = this;
    const { event } = peak;
    const { index, choose } = this.#choice;
    return html`<section class="card padded">
      <div class="heading">
        <div class="grow">${figures(headlinesOf(peaks, peak))}</div>
        ${picker("Allocator", this.#titles, index, choose)}
        ${typeof event === "number" ? html`<button @click=${() => workspace.revealEvent(event)}>Show the peak</button>` : nothing}
      </div>
      ${renderMemoryCurve(workspace, theme, samples, Number(peak.peak_bytes))}
    </section>`;
  }
}

define("tracelane-memory-view", MemoryView);
