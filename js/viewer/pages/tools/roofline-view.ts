import { html, nothing } from "lit";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { formatNumber } from "../../ui/format.js";
import { formatValue } from "../../ui/units.js";
import { openTable, renderEngineTable } from "../engine-table.js";
import { figures } from "../page-parts.js";
import { pointsOf, renderRoofline, ridgeOf, type Roof, roofsOf } from "./roofline-chart.js";
import { renderNoRows, renderNotes, ToolView } from "./table-view.js";

const MAX_POINTS = 2000;

function headlinesOf(roof: Roof): [string, string][] {
  return [
    ["Peak rate", formatValue(roof.flopsPerSecond, "flops/s")],
    ["Peak bandwidth", formatValue(roof.bytesPerSecond, "bytes/s")],
    ["Ridge point", formatValue(ridgeOf(roof), "flops/byte")],
  ];
}

class RooflineView extends ToolView {
  readonly #roofline = new EngineTask(this, {
    args: (): [] => [],
    task: async (_, { signal }) => {
      const { workspace, info, options } = this;
      const table = await openTable(workspace, info.name, options, signal);
      const { rows } = await workspace.trace.table(info.name, {
        ...options,
        limit: MAX_POINTS,
        signal,
      });
      return { table, points: pointsOf(rows), roofs: roofsOf(rows) };
    },
  });

  protected override render(): unknown {
    const { workspace, theme } = this;
    return this.renderResult(this.#roofline, ({ table, points, roofs }) => {
      if (table.totalRows === 0) return html`${renderNotes(table.notes)}${renderNoRows()}`;
      const cut =
        table.totalRows > MAX_POINTS
          ? [`The chart has the ${formatNumber(MAX_POINTS)} costliest ops.`]
          : [];
      const plot = html`<section class="card padded">
        ${roofs.length === 1 ? figures(roofs.flatMap(headlinesOf)) : nothing}
        ${renderRoofline(workspace, theme, points, roofs)}
      </section>`;
      return html`${renderNotes([...table.notes, ...cut])} ${points.length > 0 ? plot : nothing}
        <section class="card rest">
          ${renderEngineTable(workspace, "tools.roofline", table)}
        </section>`;
    });
  }
}

define("tracelane-roofline-view", RooflineView);
