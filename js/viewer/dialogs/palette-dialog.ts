import { css, html, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { PAGE_TITLES } from "../common/page-titles.js";
import { type Page, PAGES } from "../state/public-types.js";
import { type Command, COMMANDS } from "../timeline/commands.js";
import { define, valueOf } from "../ui/component.js";
import { DialogComponent } from "./dialog.js";

interface Choice {
  title: string;
  page: Page;
  command?: Command;
}

const CHOICES: readonly Choice[] = [
  ...PAGES.map((page) => ({ title: `Go to ${PAGE_TITLES[page]}`, page })),
  ...COMMANDS.map((command): Choice => ({ title: command.title, page: "timeline", command })),
];

const styles = css`
  tracelane-palette-dialog {
    & ul {
      height: 280px;
      overflow: auto;
    }
    & li {
      min-height: 28px;
      padding: 0 10px;
      border-radius: 6px;
      cursor: pointer;
    }
    & li:hover {
      background: var(--surface);
    }
    & li[aria-selected="true"] {
      background: var(--tint);
    }
  }
`;

/** Runs a command by its name. */
class PaletteDialog extends DialogComponent {
  static override sheets = [...DialogComponent.sheets, styles];
  @state() private text = "";
  @state() private index = 0;

  protected override updated(): void {
    this.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  protected override render(): TemplateResult {
    const choices = CHOICES.filter(({ title }) =>
      title.toLowerCase().includes(this.text.trim().toLowerCase()),
    );
    const onInput = (event: Event): void => {
      this.text = valueOf(event);
      this.index = 0;
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "Enter") this.#choose(choices[this.index]);
      else if (move)
        this.index = (this.index + move + choices.length) % Math.max(1, choices.length);
      else return;
      event.preventDefault();
    };
    return this.renderDialog(
      "Commands",
      html`<div class="stack">
        <input
          autofocus
          role="combobox"
          aria-label="Command"
          aria-expanded="true"
          aria-controls="palette-choices"
          aria-activedescendant="palette-choice-${this.index}"
          placeholder="Type a command"
          @input=${onInput}
          @keydown=${onKeyDown}
        />
        <ul id="palette-choices" role="listbox" aria-label="Commands">
          ${choices.map(
            (choice, i) =>
              html`<li
                id="palette-choice-${i}"
                class="row"
                role="option"
                aria-selected=${i === this.index}
                @click=${() => this.#choose(choice)}
              >
                <span class="grow">${choice.title}</span
                >${choice.command?.keys.slice(0, 1).map((key) => html`<kbd>${key}</kbd>`)}
              </li>`,
          )}
        </ul>
      </div>`,
    );
  }

  #choose(choice: Choice | undefined): void {
    if (!choice) return;
    const { loader, runCommand } = this.context;
    const { page, command } = choice;
    this.close();
    loader.shown?.set({ page });
    // The timeline must be showing before one of its fields can take the focus.
    if (command) requestAnimationFrame(() => runCommand(command));
  }
}

define("tracelane-palette-dialog", PaletteDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-palette-dialog .context=${context}></tracelane-palette-dialog>`;
}
