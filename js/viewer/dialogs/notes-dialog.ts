import { css, html, nothing, type TemplateResult } from "lit";
import type { Note } from "../../engine/types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { define } from "../ui/component.js";
import { formatNumber } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { DialogComponent } from "./dialog.js";

const styles = css`
  tracelane-notes-dialog li {
    display: flex;
    gap: 10px;
    padding: 10px 0;
    border-top: 1px solid var(--grid);
    & .icon {
      margin-top: 1px;
    }
    & .mono {
      overflow-wrap: anywhere;
      font-size: 11px;
    }
  }
`;

function renderNote({ kind, code, count, message, file, offset }: Note): TemplateResult {
  const place = [code, file, offset === null ? null : `byte ${formatNumber(offset)}`]
    .filter(Boolean)
    .join(" · ");
  return html`<li>
    <span class=${kind === "repair" ? "warning" : "muted"} role="img" aria-label=${kind}
      >${icon(kind === "repair" ? "alert" : "info")}</span
    >
    <div class="grow">
      <p class="prose">${message}</p>
      <p class="muted mono">${place}</p>
    </div>
    ${count > 1 ? html`<span><span class="badge">${formatNumber(count)} times</span></span>` : nothing}
  </li>`;
}

class NotesDialog extends DialogComponent {
  static override sheets = [...DialogComponent.sheets, styles];

  protected override render(): TemplateResult {
    const notes = this.context.loader.workspace?.trace.info.notes ?? [];
    const ranked = (["repair", "info"] as const).flatMap((kind) =>
      notes.filter((note) => note.kind === kind),
    );
    return this.renderDialog(
      "Notes on this profile",
      notes.length === 0
        ? html`<p class="muted">
            There are none. The profile was read as it is, with nothing repaired or left out.
          </p>`
        : html`<ul>
            ${ranked.map(renderNote)}
          </ul>`,
    );
  }
}

define("tracelane-notes-dialog", NotesDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-notes-dialog .context=${context}></tracelane-notes-dialog>`;
}
