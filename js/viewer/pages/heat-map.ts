import { css, html, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { StepBreakdown } from "../../engine/analysis-types.js";

import { clamp, rangeOf } from "../state/viewport.js";
import { CanvasComponent, type Tip } from "../ui/canvas-component.js";
import { define } from "../ui/component.js";
import { formatDuration } from "../ui/format.js";
import type { Surface } from "../ui/surface.js";
import { withAlpha } from "../ui/theme.js";
import { HeatGrid, type Measure } from "./heat-grid.js";

const LABEL_WIDTH = 130;
const AXIS_HEIGHT = 20;
const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const styles = css`
  tracelane-heat-map {
    display: flex;
    flex-direction: column;
    gap: 8px;
    & .map {
      position: relative;
    }
    & canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      cursor: pointer;
      outline-offset: 3px;
    }
    & .scale {
      justify-content: end;
      font-size: 12px;
    }
    & .ramp {
      width: 120px;
      height: 8px;
      border-radius: 4px;
      background: linear-gradient(90deg, var(--tint), var(--input));
    }
  }
`;

/** Hosts by steps, hotter where a step took longer than others of its kind. A cell leads to its step on the timeline. */
class HeatMap extends CanvasComponent {
  static override sheets = [styles];
  @property({ attribute: false }) steps!: readonly StepBreakdown[];
  @property({ attribute: false }) measure!: Measure;
  @state() private cursor: { row: number; column: number } | null = null;
  #grid!: HeatGrid;

  get #rowHeight(): number {
    return clamp(Math.floor(420 / this.#grid.rows.length), 13, 34);
  }

  get #current(): StepBreakdown | undefined {
    return this.cursor ? this.#grid.rows[this.cursor.row]?.cells[this.cursor.column] : undefined;
  }

  protected override willUpdate(changes: PropertyValues): void {
    if (changes.has("steps") || changes.has("measure"))
      this.#grid = new HeatGrid(this.steps, this.measure);
  }

  protected override render(): TemplateResult {
    const { rows, scales } = this.#grid;
    const [firstScale] = scales.values();
    const {
      kind = "",
      medianMs = 0,
      hotMs = 0,
    } = scales.get(this.#current?.kind ?? "") ?? firstScale ?? {};
    const tip = this.#describe();
    return html`<div
        class="map"
        .style=${`height:${rows.length * this.#rowHeight + AXIS_HEIGHT}px`}
      >
        <canvas
          tabindex="0"
          role="application"
          aria-label="Step times of each host. The arrow keys move, and Enter goes to the timeline."
        ></canvas>
      </div>
      <div class="row scale muted">
        <span class="grow clip" aria-live="polite"
          >${tip ? `${tip.title}: ${tip.detail}` : ""}</span
        >
        Median ${scales.size > 1 ? `of ${kind}` : ""} ${formatDuration(medianMs)}<span
          class="ramp"
        ></span
        >${formatDuration(hotMs)} or more
      </div>`;
  }

  protected override attach(surface: Surface, signal: AbortSignal): void {
    const { canvas } = surface;
    const point = (event: MouseEvent): void => {
      const { x, y } = surface.locate(event);
      const column = Math.floor(
        ((x - LABEL_WIDTH) / (surface.width - LABEL_WIDTH)) * this.#grid.labels.length,
      );
      this.cursor = { row: Math.floor(y / this.#rowHeight), column };
    };
    canvas.addEventListener("pointermove", point, { signal });
    canvas.addEventListener("pointerdown", point, { signal });
    canvas.addEventListener("pointerleave", () => (this.cursor = null), { signal });
    canvas.addEventListener("click", () => this.#reveal(), { signal });
    canvas.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
  }

  protected override paint(surface: Surface): void {
    const { rows, labels } = this.#grid;
    const { colours, parts } = this.theme;
    const { context } = surface;
    const [width, height] = [(surface.width - LABEL_WIDTH) / labels.length, this.#rowHeight];
    const gap = width > 6 ? 2 : 0;
    surface.fill(colours.background, 0, 0, surface.width, surface.height);
    rows.forEach(({ host, cells }, row) => {
      const y = row * height;
      context.fillStyle = colours.text;
      surface.label(this.workspace.tracks.hostName(host), 0, y + height / 2, LABEL_WIDTH - 10);
      cells.forEach((step, column) => {
        if (!step) return;
        const x = LABEL_WIDTH + column * width;
        const heat = this.#grid.heatOf(step);
        for (const fill of [colours.tint, withAlpha(parts.input, heat)])
          surface.fill(fill, x, y, width - gap, height - 2);
        context.fillStyle = heat > 0.7 ? "#1a2030" : colours.text;
        if (width > 62)
          surface.label(formatDuration(this.measure(step)), x + 6, y + height / 2 - 0.5, width - 8);
        if (step !== this.#current) return;
        context.strokeStyle = colours.text;
        context.lineWidth = 1.5;
        context.strokeRect(x + 0.75, y + 0.75, width - gap - 1.5, height - 3.5);
      });
    });
    const every = Math.ceil(56 / width);
    context.fillStyle = colours.muted;
    labels.forEach((label, i) => {
      if (i % every === 0 && i + every <= labels.length)
        surface.label(
          label,
          LABEL_WIDTH + i * width + gap * 3,
          rows.length * height + AXIS_HEIGHT / 2,
          every * width - 8,
        );
    });
  }

  #describe(): Tip | null {
    const step = this.#current;
    if (!step) return null;
    return {
      title: `${step.name} on ${this.workspace.tracks.hostName(step.host)}`,
      detail: formatDuration(this.measure(step)),
    };
  }

  #reveal(): void {
    const step = this.#current;
    if (step) this.workspace.revealRange(rangeOf(step), step.host);
  }

  #handleKey(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    const { cursor } = this;
    if (event.key === "Enter") this.#reveal();
    else if (!arrow) return;
    else if (!cursor) this.cursor = { row: 0, column: 0 };
    else {
      const { rows, labels } = this.#grid;
      this.cursor = {
        row: clamp(cursor.row + arrow[0], 0, rows.length - 1),
        column: clamp(cursor.column + arrow[1], 0, labels.length - 1),
      };
    }
    event.preventDefault();
  }
}

define("tracelane-heat-map", HeatMap);
