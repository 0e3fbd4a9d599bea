import { css, html, type TemplateResult } from "lit";
import type { ViewerContext } from "../common/viewer-context.js";
import { type Command, COMMANDS } from "../timeline/commands.js";
import { define } from "../ui/component.js";
import { DialogComponent } from "./dialog.js";

interface Entry {
  title: string;
  keys: readonly string[];
}

const MOUSE: readonly Entry[] = [
  { title: "Zoom", keys: ["Ctrl+wheel", "Pinch"] },
  { title: "Pan", keys: ["Shift+drag", "Shift+wheel"] },
  { title: "Select an event or a step", keys: ["Click"] },
  { title: "Fit an event or a step", keys: ["Double click"] },
  { title: "Select a range; on the ruler, of all tracks", keys: ["Drag"] },
];

const GENERAL: readonly Entry[] = [
  { title: "Command palette", keys: ["Ctrl+Shift+P"] },
  { title: "This list", keys: ["?"] },
];

const styles = css`
  tracelane-help-dialog {
    & .sections {
      columns: 340px;
      column-gap: 40px;
    }
    & section {
      padding-bottom: 14px;
      break-inside: avoid;
    }
    & h3 {
      padding-bottom: 3px;
      margin-bottom: 3px;
      border-bottom: 1px solid var(--grid);
    }
    & li {
      gap: 4px;
      min-height: 23px;
    }
  }
`;

function section(title: string, entries: readonly Entry[]): TemplateResult {
  return html`<section>
    <h3>${title}</h3>
    <ul>
      ${entries.map(({ title, keys }) => html`<li class="row"><span class="grow">${title}</span>${keys.map((key) => html`<kbd>${key}</kbd>`)}</li>`)}
    </ul>
  </section>`;
}

class HelpDialog extends DialogComponent {
  static override sheets = [...DialogComponent.sheets, styles];

  protected override render(): TemplateResult {
    const keys = (group: Command["group"]): TemplateResult =>
      section(
        group,
        COMMANDS.filter((command) => command.group === group),
      );
    const body = html`<div class="sections">
        ${keys("Move")} ${section("Mouse and touch", MOUSE)} ${keys("Find")} ${keys("Select")}
        ${keys("Drag mode")} ${section("General", GENERAL)}
      </div>
      <p class="muted">On a Mac, Cmd does what Ctrl does.</p>`;
    return this.renderDialog("Keys and mouse", body, true);
  }
}

define("tracelane-help-dialog", HelpDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-help-dialog .context=${context}></tracelane-help-dialog>`;
}
