import { css, html, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { Component } from "../ui/component.js";
import { iconButton } from "../ui/icons.js";

const dialogStyles = css`
  dialog {
    width: min(520px, calc(100vw - 32px));
    max-height: calc(100vh - 48px);
    padding: 0;
    border: 1px solid var(--border);
    border-radius: 12px;
    background: var(--background);
    color: var(--text);
    box-shadow: 0 18px 60px #0005;
    &[open] {
      display: flex;
      flex-direction: column;
    }
    &.wide {
      width: min(860px, calc(100vw - 32px));
    }
    &::backdrop {
      background: #0b0e1666;
    }
    & .dialog-bar {
      flex: none;
      padding: 14px 12px 6px 20px;
      & h2 {
        font-size: 16px;
      }
    }
    & .dialog-body {
      padding: 8px 20px 20px;
      overflow: auto;
    }
    & .buttons {
      justify-content: end;
      margin-top: 4px;
    }
  }
`;

/** A part that is one dialog. */
export class DialogComponent extends Component {
  static override sheets = [dialogStyles];
  @property({ attribute: false }) context!: ViewerContext;

  protected renderDialog(title: string, body: unknown, wide = false): TemplateResult {
    return html`<dialog
      class=${wide ? "wide" : ""}
      aria-label=${title}
      @close=${() => this.context.closeDialog()}
    >
      <div class="dialog-bar row">
        <h2 class="grow">${title}</h2>
        ${iconButton("close", "Close", () => this.close())}
      </div>
      <div class="dialog-body" tabindex="0">${body}</div>
    </dialog>`;
  }

  /** Closing, unlike removing, returns the focus to where it was. */
  protected close(): void {
    this.querySelector("dialog")?.close();
  }

  protected override firstUpdated(): void {
    this.querySelector("dialog")?.showModal();
  }
}
