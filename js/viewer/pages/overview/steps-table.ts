import { property } from "lit/decorators.js";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { renderTask } from "../../ui/notices.js";
import { openTable, renderEngineTable } from "../engine-table.js";
import { PageComponent } from "../page-parts.js";

/** The table of steps, for the host and the kind that are chosen. */
class StepsTable extends PageComponent {
  @property({ attribute: false }) kind: string | null = null;

  readonly #steps = new EngineTask(this, {
    args: () => [this.workspace.toolHost, this.kind, this.workspace.revision] as const,
    task: ([host, kind], { signal }) =>
      openTable(
        this.workspace,
        "steps",
        { host: host ?? undefined, ...(kind !== null && { where: { kind } }) },
        signal,
      ),
  });

  protected override render(): unknown {
    return renderTask(this.#steps, { label: "Listing the steps" }, (table) =>
      renderEngineTable(this.workspace, "overview.steps", table),
    );
  }
}

define("tracelane-steps-table", StepsTable);
