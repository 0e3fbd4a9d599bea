import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import type { AllocatorName, Memory, MemoryOptions } from "../../engine/memory-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import "../drawer/flame-graph.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { abbreviate, formatBytes } from "../ui/format.js";
import { busyNotice, emptyNotice, failureNotice, renderTask } from "../ui/notices.js";
import { openTable, renderEngineTable } from "./engine-table.js";
import "./memory/memory-chart.js";
import {
  renderFailures,
  renderHeadlines,
  renderRoles,
  revealBlock,
} from "./memory/memory-facts.js";
import { memoryStyles } from "./memory/memory-styles.js";
import { keptChoice, PageComponent, picker, sheet, tabs } from "./page-parts.js";
import { renderNotes } from "./tools/table-view.js";

const NO_MEMORY =
  "In PyTorch, record with profile_memory=True and with_stack=True, or open a snapshot from torch.cuda.memory._dump_snapshot(). JAX's profiles have the plan of each program's memory.";

const VIEWS: readonly { title: string; table?: string; groupBy?: MemoryOptions["groupBy"] }[] = [
  { title: "Owners", table: "memory_owners" },
  { title: "Blocks", table: "allocations" },
  { title: "By stack", groupBy: "stack" },
  { title: "By module", groupBy: "module" },
  { title: "By op", groupBy: "op" },
];
const IN_BYTES = { format: formatBytes, noun: "block" };

/** One allocator's or program's blocks over time, and what is alive at a moment of it. */
class MemoryPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, memoryStyles];

  readonly #allocators = new EngineTask(this, {
    args: () => [],
    task: (_, { signal }) => this.workspace.trace.allocators({ signal }),
  });
  readonly #memory = new EngineTask(this, {
    args: () => {
      const { choices, revision } = this.workspace;
      return [
        this.#allocators.value?.[this.#allocator.index],
        choices.get("memory.space"),
        choices.get("memory.moment"),
        this.#view.index,
        revision,
      ] as const;
    },
    task: async ([chosen, space, moment, view], { signal }) => {
      if (!chosen) return null;
      const { workspace } = this;
      const { table: name, groupBy } = VIEWS[view]!;
      const allocator = space || chosen.allocator;
      const memory = await workspace.trace.memory({
        host: chosen.host,
        allocator,
        moment: /^\d{1,9}$/.test(moment) ? Number(moment) : undefined,
        groupBy: groupBy ?? "op",
        signal,
      });
      const options = {
        host: chosen.host ?? undefined,
        where: { allocator },
        moment: memory.moment,
      };
      const table = name === undefined ? null : await openTable(workspace, name, options, signal);
      const columns = table?.columns.map((column) =>
        column.id === "host" ? { ...column, detail: true } : column,
      );
      return { memory, table: table && columns && { ...table, columns } };
    },
  });

  get #titles(): string[] {
    const { hosts } = this.workspace.trace.info;
    const titleOf = ({ allocator, host }: AllocatorName): string =>
      abbreviate(
        host !== null && hosts.length > 1 ? `${allocator} on ${hosts[host]?.name}` : allocator,
      );
    return (this.#allocators.value ?? []).map(titleOf);
  }

  get #allocator(): ReturnType<typeof keptChoice> {
    return keptChoice(this.workspace, "memory.allocator", this.#titles);
  }

  get #view(): ReturnType<typeof keptChoice> {
    return keptChoice(
      this.workspace,
      "memory.view",
      VIEWS.map(({ title }) => title),
    );
  }

  protected override render(): unknown {
    return renderTask(this.#allocators, this.waiting("Reading the allocations"), (allocators) => {
      if (allocators.length === 0)
        return emptyNotice("This profile says nothing of memory", NO_MEMORY);
      return sheet([this.#renderHeading(), this.#renderMemory()], true);
    });
  }

  #renderHeading(): TemplateResult {
    const { choices } = this.workspace;
    const { index, choose } = this.#allocator;
    const memory = this.#memory.error ? undefined : this.#memory.value?.memory;
    const spaces = memory?.spaces ?? [];
    const goTo = (space = ""): void => {
      choices.set("memory.moment", "");
      choices.set("memory.space", space);
    };
    const chooseAllocator = (next: number): void => {
      goTo();
      choose(next);
    };
    return html`<div class="heading wrap">
      <div class="grow">${memory ? renderHeadlines(memory) : nothing}</div>
      ${memory && memory.moment !== memory.peakMoment ? html`<button @click=${() => choices.set("memory.moment", "")}>Go to the peak</button>` : nothing}
      ${memory ? this.#renderPlaceButton(memory) : nothing}
      ${
        spaces.length > 1
          ? picker(
              "Space",
              spaces.map((name) => / (\d+)$/.exec(name)?.[1] ?? "0"),
              spaces.indexOf(memory?.allocator ?? ""),
              (i) => goTo(spaces[i]),
            )
          : nothing
      }
      ${picker("Memory of", this.#titles, index, chooseAllocator)}
    </div>`;
  }

  #renderPlaceButton({ program, instruction, place, host }: Memory): unknown {
    const { workspace } = this;
    if (program === null)
      return html`<button
        @click=${() => workspace.revealRange({ startMs: place, endMs: place }, host)}
      >
        Show on the timeline
      </button>`;
    return html`<button @click=${() => workspace.revealInstruction(program, instruction ?? "")}>
      Show the instruction
    </button>`;
  }

  /** The last moment stays while the next is fetched, so that nothing flickers. */
  #renderMemory(): unknown {
    const { workspace, theme } = this;
    const { value, error } = this.#memory;
    if (error) return failureNotice("This cannot be shown", error);
    if (!value) return busyNotice("Finding what holds the memory");
    const { memory, table } = value;
    const chart = html`<tracelane-memory-chart
      .workspace=${workspace}
      .theme=${theme}
      .memory=${memory}
    ></tracelane-memory-chart>`;
    return html`${renderFailures(workspace, memory)}
      <section class="card padded">
        ${keyed(`${memory.allocator} ${memory.host} ${workspace.revision}`, chart)}
        ${renderRoles(theme, memory)}
      </section>
      ${renderNotes(memory.notes)}
      <section class="card rest">
        ${tabs(
          VIEWS.map(({ title }) => title),
          this.#view.index,
          this.#view.choose,
        )}
        ${table ? renderEngineTable(workspace, `memory.${table.name}`, table) : this.#renderTree(memory)}
      </section>`;
  }

  #renderTree(memory: Memory): TemplateResult {
    const nodes = () =>
      memory.tree.map(({ name, parent, blocks, bytes, selfBytes }) => ({
        name,
        parent,
        count: blocks,
        totalMs: bytes,
        selfMs: selfBytes,
      }));
    return html`<tracelane-flame-graph
      .workspace=${this.workspace}
      .theme=${this.theme}
      .nodes=${guard([memory], nodes)}
      .rootName=${"In use"}
      .measure=${IN_BYTES}
      .onInspect=${(place: number) => revealBlock(this.workspace, memory, memory.tree[place])}
    ></tracelane-flame-graph>`;
  }
}

define("tracelane-memory-page", MemoryPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-memory-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-memory-page>`;
}
