import { html, nothing, type TemplateResult } from "lit";
import { renderPartForm } from "../common/part-form.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { define } from "../ui/component.js";
import { DialogComponent } from "./dialog.js";

/** Moves on from one part of a profile that is too large to load whole, to another. */
class PartDialog extends DialogComponent {
  protected override render(): unknown {
    const { loader } = this.context;
    if (!loader.current) return nothing;
    const { source, options } = loader.current;
    const form = renderPartForm(options, (part) => {
      this.close();
      void loader.load(source, part);
    });
    return this.renderDialog("Load another part", form);
  }
}

define("tracelane-part-dialog", PartDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-part-dialog .context=${context}></tracelane-part-dialog>`;
}
