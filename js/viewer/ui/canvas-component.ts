import { html, render, type TemplateResult } from "lit";
import { WorkspaceComponent } from "./component.js";
import { abbreviate } from "./format.js";
import { Surface } from "./surface.js";

export interface Tip {
  title: string;
  detail: string;
}

/** A part that paints its one `<canvas>`, and may show a tooltip over it. */
export abstract class CanvasComponent extends WorkspaceComponent {
  protected surface: Surface | undefined;

  protected abstract paint(surface: Surface): void;

  /** Wires up a new surface. Whatever it starts must end with the signal. */
  protected abstract attach(surface: Surface, signal: AbortSignal): void;

  #attachment = new AbortController();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#attachment.abort();
    this.surface?.dispose();
    this.surface = undefined;
  }

  protected override updated(): void {
    const canvas = this.querySelector("canvas");
    if (!this.surface && canvas && this.isConnected) {
      const surface: Surface = new Surface(canvas, () => this.paint(surface));
      this.surface = surface;
      this.#attachment = new AbortController();
      this.attach(surface, this.#attachment.signal);
    }
    this.surface?.invalidate();
  }

  /** Repaints whenever the viewport moves, without rendering the template. */
  protected followViewport(surface: Surface, signal: AbortSignal): void {
    signal.addEventListener(
      "abort",
      this.workspace.viewport.subscribe(() => surface.invalidate()),
    );
  }

  /** Goes in the same positioned box as the canvas. */
  protected renderTooltip(): TemplateResult {
    return html`<div class="tooltip" hidden></div>`;
  }

  protected showTip(tip: Tip | null, { x, y } = { x: 0, y: 0 }): void {
    const tooltip = this.querySelector<HTMLElement>(".tooltip");
    if (!tooltip || !this.surface) return;
    tooltip.hidden = tip === null;
    if (!tip) return;
    render(html`<b>${abbreviate(tip.title)}</b><span class="muted">${tip.detail}</span>`, tooltip);
    // Percentages flip it away from the near edges without measuring it.
    const across = x > this.surface.width / 2 ? `calc(${x - 12}px - 100%)` : `${x + 12}px`;
    const down = y > this.surface.height / 2 ? `calc(${y - 10}px - 100%)` : `${y + 16}px`;
    tooltip.style.translate = `${across} ${down}`;
  }
}
