import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { DataTable } from "../../../engine/analysis-types.js";
import { define } from "../../ui/component.js";
import { formatNumber } from "../../ui/format.js";
import { emptyNotice } from "../../ui/notices.js";
import "../../ui/table.js";
import { figures, tabs } from "../page-parts.js";
import { presentTables, sentencesOf, tipsOf, type ToolTable } from "./data-tables.js";
import { renderRoofline } from "./roofline.js";
import { ToolView } from "./tool-view.js";

/** The table properties that are worth a headline, with their labels and units. */
const HEADLINES: Record<string, readonly [label: string, unit: string]> = {
  device_type: ["Device", ""],
  device_core_count: ["Cores", ""],
  steptime_ms_average: ["Mean step", " ms"],
  steptime_ms_standard_deviation: ["Deviation", " ms"],
  infeed_time_ms_avg: ["Input per step", " ms"],
  device_idle_time_percent: ["Device idle", ""],
  mxu_utilization_percent: ["Matrix units used", ""],
  device_compute_16bit_percent: ["16-bit compute", ""],
  peak_flop_rate: ["Peak rate", " GFLOP/s"],
  peak_hbm_bw: ["Peak bandwidth", " GiB/s"],
  hbm_ridge_point: ["Ridge point", " FLOPs per byte"],
};

function headlinesOf(tables: readonly DataTable[]): (readonly [string, string])[] {
  return Object.entries(HEADLINES).flatMap(([key, [label, unit]]) => {
    const value = tables.find(({ p }) => p?.[key])?.p?.[key] ?? "unknown";
    if (value === "unknown" || value === "0") return [];
    const figure = Number.isNaN(Number(value)) ? value : formatNumber(Number(value));
    return [[label, figure + unit] as const];
  });
}

function bullets(texts: readonly string[]): TemplateResult {
  return html`<ul class="bullets">
    ${texts.map((text) => html`<li class="prose">${text}</li>`)}
  </ul>`;
}

/** Any tool that has no view of its own, as its tables. */
class TablesView extends ToolView<DataTable[]> {
  @state() private tab = 0;
  #tables: ToolTable[] | undefined;

  protected override render(): TemplateResult {
    const { name, data, downloadCsv } = this.result;
    const tables = (this.#tables ??= presentTables(name, data));
    const table = tables[this.tab];
    if (!table) {
      return html`${this.#renderSummary()}
        <section class="card">
          ${emptyNotice("There are no rows", "Nothing that this tool counts was recorded for this host.")}
        </section>`;
    }
    const rows = html`<tracelane-table
      .data=${table.data}
      .onDownload=${() => downloadCsv(table.index)}
      .onActivate=${table.leads ? (row: number) => this.#revealRow(table, row) : undefined}
    ></tracelane-table>`;
    return html`${this.#renderSummary()}
      <section class="card rest">
        ${
          tables.length > 1
            ? tabs(
                tables.map((each) => each.data.label),
                this.tab,
                (tab) => (this.tab = tab),
              )
            : nothing
        }
        ${keyed(table, rows)}
      </section>`;
  }

  #renderSummary(): unknown {
    const tables = this.result.data;
    const [headlines, sentences, tips] = [headlinesOf(tables), sentencesOf(tables), tipsOf(tables)];
    const ops =
      this.result.name === "roofline_model"
        ? this.#tables?.find(({ index }) => index === 0)
        : undefined;
    if (headlines.length + sentences.length === 0 && !ops) return nothing;
    return html`<section class="card padded">
      ${figures(headlines)} ${sentences.length > 0 ? bullets(sentences) : nothing}
      ${
        tips.length > 0
          ? html`<details>
              <summary>What to try</summary>
              ${bullets(tips)}
            </details>`
          : nothing
      }
      ${ops ? renderRoofline(ops.source, this.theme, (row) => this.#revealRow(ops, row)) : nothing}
    </section>`;
  }

  #revealRow({ source, data }: ToolTable, row: number): void {
    this.reveal(source.rows[row]?.p?.event, String(data.rows[row]?.[0]));
  }
}

define("tracelane-tables-view", TablesView);
