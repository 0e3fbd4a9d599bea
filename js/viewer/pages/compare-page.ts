import { Task } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import type { Change, Diff } from "../../engine/analysis-types.js";
import { diff } from "../../engine/index.js";
import { renderLoadStatus } from "../shell/load-status.js";
import type { ShellContext } from "../shell/shell.js";
import type { Observable } from "../state/observable.js";
import { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { formatBytes, formatDuration, formatPercent } from "../ui/format.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import "../ui/table.js";
import type { TableData } from "../ui/table.js";
import { figures, PageComponent, sheet, tabs } from "./page-parts.js";
import "./twin-timelines.js";

const LISTS = [
  { key: "parts", title: "Parts of a step", format: formatDuration },
  { key: "ops", title: "Ops", format: formatDuration },
  { key: "kernels", title: "Kernels", format: formatDuration },
  { key: "memory", title: "Memory", format: formatBytes },
] as const;

const STATUS_TITLES: Record<Change["status"], string> = {
  changed: "Changed",
  noise: "Within noise",
  appeared: "Only in B",
  gone: "Only in A",
};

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
    & .choices {
      justify-content: center;
      & button {
        max-width: 100%;
      }
    }
  }
`;

function signed(format: (value: number) => string): (value: number) => string {
  return (value) => (value > 0 ? "+" : value < 0 ? "−" : "") + format(Math.abs(value));
}

const formatChange = signed((percent) => formatPercent(percent / 100));

function changeTable(
  { title, format }: (typeof LISTS)[number],
  changes: readonly Change[],
): TableData {
  return {
    label: title,
    columns: [
      { label: "Name", primary: true },
      { label: "A", numeric: true, format },
      { label: "B", numeric: true, format },
      { label: "Change", numeric: true, format: signed(format), bar: true },
      { label: "Change (%)", numeric: true, format: formatChange },
      { label: "Spread between steps", numeric: true, format },
      { label: "Verdict" },
    ],
    rows: changes.map(({ name, a, b, delta, percent, spread, status }) => [
      name,
      a,
      b,
      delta,
      percent,
      spread,
      STATUS_TITLES[status],
    ]),
  };
}

/** The open profile, A, against a second one, B. */
class ComparePage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];
  @property({ attribute: false }) context!: ShellContext;
  /** 0 is the timelines, and the lists follow. */
  @state() private tab = 0;

  readonly #comparison = new Task(this, {
    args: () => [this.context.compared.workspace] as const,
    task: async ([other]) => {
      if (!other) return null;
      // Views of their own, so that lining them up leaves the Timeline page as it is.
      const pair = [this.workspace, other].map(
        ({ trace, title }) => new Workspace(trace, title),
      ) as [Workspace, Workspace];
      for (const side of pair) side.subscribe(() => this.#passOnProblem(side));
      const [changes] = await Promise.all([
        diff(this.workspace.trace, other.trace),
        ...pair.map((side) => side.derive()),
      ]);
      for (const side of pair) side.tracks.hideDerived();
      return { pair, changes };
    },
  });

  protected override observed(): readonly Observable[] {
    return [this.context.compared, this.context.settings];
  }

  protected override render(): unknown {
    const { compared } = this.context;
    const waiting = { label: "Comparing", onCancel: () => compared.close() };
    return (
      renderLoadStatus(compared) ??
      (compared.workspace
        ? renderTask(
            this.#comparison,
            waiting,
            (result) => result && this.#renderComparison(result.pair, result.changes),
          )
        : this.#renderChoices())
    );
  }

  #passOnProblem(side: Workspace): void {
    if (side.problem === null) return;
    this.workspace.set({ problem: side.problem });
    side.problem = null;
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
    const invitation = `${this.workspace.title} is A. Choose B to see what changed in its steps, ops, kernels and memory.`;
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

  #renderComparison(pair: readonly [Workspace, Workspace], changes: Diff): TemplateResult {
    const { time, basis, summary } = changes;
    const measure = basis === "step" ? "step" : "busy time";
    const headline: [string, string][] = [
      [`A's ${measure}`, formatDuration(time.a)],
      [`B's ${measure}`, formatDuration(time.b)],
    ];
    if (time.percent !== null)
      headline.push([
        time.status === "noise" ? "Within noise" : "Change",
        formatChange(time.percent),
      ]);
    const twins = html`<tracelane-twin-timelines
      ?hidden=${this.tab !== 0}
      .pair=${pair}
      .theme=${this.theme}
    ></tracelane-twin-timelines>`;
    return sheet(
      html`<div class="heading">
          <h2 class="grow prose">${summary}</h2>
          ${figures(headline)}
          <button @click=${() => this.context.compared.close()}>Change B</button>
        </div>
        <section class="card rest">
          ${tabs(["Timelines", ...LISTS.map(({ title }) => title)], this.tab, (tab) => (this.tab = tab))}
          ${keyed(pair, twins)} ${this.#renderList(pair, changes)}
        </section>`,
      true,
    );
  }

  #renderList(pair: readonly [Workspace, Workspace], changes: Diff): unknown {
    const list = LISTS[this.tab - 1];
    if (!list) return nothing;
    const rows = changes[list.key];
    if (rows.length === 0)
      return emptyNotice("Nothing to compare", `Neither profile has figures for “${list.title}”.`);
    const highlight = (row: number): void => {
      this.tab = 0;
      // The list marks an op's time on the host, which is no part of the events' name.
      const name = rows[row]?.name.replace(/ \(host\)$/, "") ?? "";
      for (const side of pair) side.run(side.search.find(name));
    };
    const namesEvents = list.key === "ops" || list.key === "kernels";
    return keyed(
      list,
      html`<tracelane-table
        .data=${guard([rows], () => changeTable(list, rows))}
        .onActivate=${namesEvents ? highlight : undefined}
      ></tracelane-table>`,
    );
  }
}

define("tracelane-compare-page", ComparePage);

export function render(context: ShellContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-compare-page
    .context=${context}
    .workspace=${workspace}
    .theme=${context.theme}
  ></tracelane-compare-page>`;
}
