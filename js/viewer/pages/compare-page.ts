import { css, html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { renderLoadStatus } from "../common/load-status.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Observable } from "../state/observable.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";

import { emptyNotice, renderTask } from "../ui/notices.js";
import type { Row, TableSource } from "../ui/table/source.js";
import { dataTable } from "../ui/table/table.js";

import { CHANGE_LISTS, type ChangeList, changeSource } from "./compare/change-lists.js";
import { Comparison } from "./compare/comparison.js";
import { headlinesOf, otherMeasuresOf } from "./compare/headlines.js";
import "./compare/twin-timelines.js";
import { figures, keptChoice, PageComponent, sheet, tabs } from "./page-parts.js";

const styles = css`
  tracelane-compare-page {
    & .sheet.full {
      gap: 12px;
      padding-block: 14px;
    }
    & .heading {
      align-items: center;
      gap: 36px;
      & h2 {
        font-size: 15px;
      }
      & .figures {
        flex: none;
        gap: 24px;
      }
    }
    & .card.rest {
      flex-basis: 460px;
    }
    & .about {
      padding: 8px 12px 0;
    }
    & .choices {
      justify-content: center;
      & button {
        max-width: 100%;
      }
    }
  }
`;

interface Shown {
  comparison: Comparison;
  lists: (ChangeList & { source: TableSource })[];
}

/** The open profile, A, against a second one, B. */
class ComparePage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];
  @property({ attribute: false }) context!: ViewerContext;

  readonly #comparison = new EngineTask(this, {
    args: () => [this.context.compared.workspace] as const,
    task: async ([other], { signal }): Promise<Shown | null> => {
      if (!other) return null;
      const comparison = await Comparison.of(this.workspace, other, signal);
      const lists = CHANGE_LISTS.map((list) => ({
        ...list,
        source: changeSource(list, comparison.changes),
      }));
      return { comparison, lists };
    },
  });

  protected override observed(): readonly Observable[] {
    return [this.context.compared, this.context.settings, this.workspace.choices];
  }

  protected override render(): unknown {
    const { compared } = this.context;
    const waiting = { label: "Comparing", onCancel: () => compared.close() };
    const status = renderLoadStatus(compared);
    if (status) return status;
    if (!compared.workspace) return this.#renderChoices();
    return renderTask(this.#comparison, waiting, (shown) => shown && this.#renderComparison(shown));
  }

  #renderChoices(): TemplateResult {
    const { compared, loader, settings } = this.context;
    const { runs, run } = this.workspace.trace.info;
    const source = loader.current?.source ?? [];
    const offers = [
      ...runs
        .filter(({ name }) => name !== run)
        .map(({ name }) => ({ source, title: name, run: name })),
      ...settings.profiles.filter(({ title }) => title !== this.workspace.title),
    ];
    const onFiles = (event: Event): void => {
      const files = [...((event.target as HTMLInputElement).files ?? [])];
      if (files.length > 0) void compared.load(files);
    };
    const invitation = `${this.workspace.title} is A. Choose B to see what changed in its steps, devices, modules, ops, kernels and memory.`;
    return html`<div class="notice">
      <h2>Compare with another run</h2>
      <p class="muted prose">${invitation}</p>
      <button class="primary" @click=${() => this.querySelector("input")?.click()}>
        Choose files for B
      </button>
      <input type="file" multiple hidden aria-label="Files for B" @change=${onFiles} />
      <div class="row wrap choices">
        ${offers.map(({ source, ...options }) => html`<button @click=${() => void compared.load(source, options)}><span class="clip">${options.title}</span></button>`)}
      </div>
    </div>`;
  }

  #renderComparison({ comparison, lists }: Shown): TemplateResult {
    const { changes } = comparison;
    const titles = ["Timelines", ...lists.map(({ title }) => title)];
    const tab = keptChoice(this.workspace, "compare.tab", titles);
    const list = lists[tab.index - 1];
    const twins = html`<tracelane-twin-timelines
      ?hidden=${list !== undefined}
      .comparison=${comparison}
      .theme=${this.theme}
    ></tracelane-twin-timelines>`;
    return sheet(
      html`<div class="heading">
          <h2 class="grow prose">${changes.summary}</h2>
          ${figures(headlinesOf(changes))}
          <button @click=${() => this.context.compared.close()}>Change B</button>
        </div>
        ${figures(otherMeasuresOf(changes), "small")}
        <section class="card rest">
          ${tabs(titles, tab.index, tab.choose)} ${keyed(comparison, twins)}
          ${list ? this.#renderList(comparison, list) : nothing}
        </section>`,
      true,
    );
  }

  #renderList(
    comparison: Comparison,
    { id, title, about, table, source }: Shown["lists"][number],
  ): unknown {
    const { workspace } = this;
    if (source.totalRows === 0)
      return emptyNotice(
        "Nothing to compare",
        `The profiles do not both have figures for “${title}”.`,
      );

    const note = about === undefined ? nothing : html`<p class="muted about">${about}</p>`;
    const onActivate = (row: Row): void => {
      workspace.choices.set("compare.tab", "");
      if (table === undefined) comparison.showKind(String(row.name));
      else workspace.run(comparison.highlight(table, String(row.name)));
    };
    const leads = (): boolean => table !== undefined || id === "kinds";
    return html`${note}${dataTable({ workspace, key: `compare.${id}`, source, onActivate, leads })}`;
  }
}

define("tracelane-compare-page", ComparePage);

export function render(context: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-compare-page
    .context=${context}
    .workspace=${workspace}
    .theme=${context.theme}
  ></tracelane-compare-page>`;
}
