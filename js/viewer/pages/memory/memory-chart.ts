import { html, type PropertyValues, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { Memory } from "../../../engine/memory-types.js";
import { Viewport } from "../../state/viewport.js";
import { HeldKeys } from "../../timeline/held-keys.js";
import { applyWheel } from "../../timeline/pointer.js";
import { ticksFor } from "../../timeline/ticks.js";
import { CanvasComponent } from "../../ui/canvas-component.js";
import { define } from "../../ui/component.js";
import { formatBytes, formatNumber } from "../../ui/format.js";
import type { Surface } from "../../ui/surface.js";
import { BandsImage } from "./bands-image.js";
import { revealBlock, roleColour } from "./memory-facts.js";

const AXIS_WIDTH = 64;
const RULER_HEIGHT = 20;
const DRAG_PIXELS = 4;
const MOST_COLUMNS = 2400;
const NO_MOMENT = 2 ** 32 - 1;

/** Live blocks by role, under what is reserved. It moves like the timeline, and a click picks a moment. */
class MemoryChartView extends CanvasComponent {
  @property({ attribute: false }) memory!: Memory;

  /** Its times are places: see `Memory`. */
  readonly #viewport = new Viewport();
  #image: BandsImage | undefined;
  /** What the image shows, or will once the engine has answered. */
  #asked = "";
  #isFetching = false;
  #pointerX: number | undefined;
  #drag: { x: number; startMs: number; hasMoved: boolean } | undefined;
  #hoverTicket = 0;

  protected override willUpdate(changes: PropertyValues): void {
    if (!changes.has("memory")) return;
    const { start, end, place } = this.memory;
    // The margin lets the last moment be seen, which lasts no time.
    this.#viewport.setBounds({
      startMs: start,
      endMs: end + (this.memory.program === null ? (end - start) / 100 : 0),
    });
    if (place < this.#viewport.startMs || place > this.#viewport.endMs)
      this.#viewport.centre(place);
  }

  protected override render(): TemplateResult {
    const label =
      "Live blocks. W, A, S and D zoom and pan, 0 shows all, and the left and right arrows step through the moments.";
    return html`<canvas tabindex="0" role="application" aria-label=${label}></canvas
      >${this.renderTooltip()}`;
  }

  protected override attach(surface: Surface, signal: AbortSignal): void {
    const { canvas } = surface;
    const viewport = this.#viewport;
    const anchor = (): number =>
      this.#pointerX === undefined ? 0.5 : Math.max(0, this.#pointerX / this.#plotWidth);
    const heldKeys = new HeldKeys(viewport, anchor, signal);
    signal.addEventListener(
      "abort",
      viewport.subscribe(() => surface.invalidate()),
    );
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      listener: (event: HTMLElementEventMap[Name]) => void,
    ): void => canvas.addEventListener(name, listener, { signal, passive: false });
    on("wheel", (event) => applyWheel(event, viewport, this.#plotWidth, anchor(), false));
    on(
      "keydown",
      (event) => (heldKeys.press(event) || this.#handleKey(event)) && event.preventDefault(),
    );
    on("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#drag = { x: event.x, startMs: viewport.startMs, hasMoved: false };
    });
    on("pointermove", (event) =>
      event.buttons === 0 ? this.workspace.run(this.#hover(event)) : this.#pan(event),
    );
    on("pointerleave", () => {
      this.#pointerX = undefined;
      this.#hoverTicket++;
      this.showTip(null);
    });
    on("click", (event) => this.#drag?.hasMoved || this.#pick(this.#hit(event).moment));
    on("dblclick", (event) =>
      this.workspace.run(
        this.#describe(this.#hit(event).block).then((block) =>
          revealBlock(this.workspace, this.memory, block),
        ),
      ),
    );
  }

  protected override paint(surface: Surface): void {
    const { colours } = this.theme;
    const height = surface.height - RULER_HEIGHT;
    this.workspace.run(this.#fetch(surface));
    surface.fill(colours.background, 0, 0, surface.width, surface.height);
    const image = this.#image;
    if (!image) return;
    const left = this.#xOf(image.range.startMs);
    surface.context.imageSmoothingEnabled = false;
    surface.context.drawImage(image.canvas, left, 0, this.#xOf(image.range.endMs) - left, height);
    for (const { place } of this.memory.failures)
      surface.fill(colours.danger, this.#xOf(place) - 1, 0, 2, height);
    const x = this.#xOf(this.memory.place + (this.memory.program === null ? 0 : 0.5));
    surface.fill(colours.text, x - 0.75, 0, 1.5, height);
    surface.fill(colours.text, x - 4, 0, 8, 4);
    surface.fill(colours.background, 0, 0, AXIS_WIDTH, height);
    this.#paintAxes(surface, height, image.topBytes);
  }

  #paintAxes(surface: Surface, height: number, topBytes: number): void {
    const { colours } = this.theme;
    const label = (text: string, x: number, y: number, width: number): void => {
      surface.context.fillStyle = colours.muted;
      surface.label(text, x, y, width);
    };
    const stepBytes = 2 ** Math.max(0, Math.ceil(Math.log2(topBytes / 6)));
    for (let bytes = 0; bytes < topBytes; bytes += stepBytes) {
      const y = height * (1 - bytes / topBytes);
      surface.fill(colours.border, AXIS_WIDTH - 4, y, 4, 1);
      label(formatBytes(bytes), 0, Math.max(6, y), AXIS_WIDTH - 4);
    }
    const isInOrder = this.memory.program !== null;
    for (const tick of ticksFor(this.#viewport.startMs, this.#viewport.endMs, this.#plotWidth)
      .ticks) {
      if (isInOrder && !Number.isInteger(tick.timeMs)) continue;
      surface.fill(colours.border, this.#xOf(tick.timeMs), height, 1, 6);
      label(
        isInOrder ? `moment ${formatNumber(tick.timeMs)}` : tick.label,
        this.#xOf(tick.timeMs) + 4,
        height + RULER_HEIGHT / 2,
        92,
      );
    }
  }

  get #plotWidth(): number {
    return Math.max(1, (this.surface?.width ?? 0) - AXIS_WIDTH);
  }

  #xOf(place: number): number {
    return (
      AXIS_WIDTH + ((place - this.#viewport.startMs) / this.#viewport.spanMs) * this.#plotWidth
    );
  }

  /** One request at a time. The paint that follows its answer asks again if the view has moved. */
  async #fetch(surface: Surface): Promise<void> {
    const { range } = this.#viewport;
    const { theme, memory } = this;
    const columns = Math.min(MOST_COLUMNS, Math.ceil(this.#plotWidth));
    const height = Math.max(1, Math.round((surface.height - RULER_HEIGHT) * surface.density));
    const wanted = [range.startMs, range.endMs, columns, height, theme.colours.background].join();
    if (this.#isFetching || wanted === this.#asked) return;
    this.#isFetching = true;
    this.#asked = wanted;
    try {
      const chart = await this.workspace.trace.memoryChart({
        allocator: memory.allocator,
        host: memory.host,
        start: range.startMs,
        end: range.endMs,
        columns,
      });
      this.#image = new BandsImage(
        chart,
        range,
        height,
        memory.roles.map(({ role }) => roleColour(theme, role)),
        theme.colours.hover,
      );
    } finally {
      this.#isFetching = false;
    }
    surface.invalidate();
  }

  #hit(event: MouseEvent): { moment?: number; usedBytes?: number; block?: number } {
    const { surface } = this;
    const image = this.#image;
    if (!surface || !image) return {};
    const { x, y } = surface.locate(event);
    const column =
      x < AXIS_WIDTH
        ? -1
        : image.columnAt(
            this.#viewport.startMs + ((x - AXIS_WIDTH) / this.#plotWidth) * this.#viewport.spanMs,
          );
    const moment = image.chart.moments[column] ?? NO_MOMENT;
    if (moment === NO_MOMENT) return {};
    return {
      moment,
      usedBytes: image.chart.usedBytes[column],
      block: image.blockAt(column, y / (surface.height - RULER_HEIGHT)),
    };
  }

  async #describe(block: number | undefined) {
    const { allocator, host } = this.memory;
    return block === undefined
      ? undefined
      : this.workspace.trace.memoryBlock(block, { allocator, host });
  }

  async #hover(event: PointerEvent): Promise<void> {
    const point = this.surface?.locate(event);
    const ticket = ++this.#hoverTicket;
    const { usedBytes, block: index } = this.#hit(event);
    this.#pointerX = point && point.x - AXIS_WIDTH;
    const block = await this.#describe(index);
    if (ticket !== this.#hoverTicket) return;
    if (usedBytes === undefined) return this.showTip(null);
    const inUse = `${formatBytes(usedBytes)} in use`;
    if (!block) return this.showTip({ title: inUse, detail: "" }, point);
    const detail = [block.shape, block.module, block.source, inUse].filter(Boolean).join(" · ");
    this.showTip(
      {
        title: [formatBytes(block.bytes), block.role, block.instruction ?? block.op]
          .filter(Boolean)
          .join(" · "),
        detail,
      },
      point,
    );
  }

  #pan(event: PointerEvent): void {
    const drag = this.#drag;
    if (!drag || !(drag.hasMoved ||= Math.abs(event.x - drag.x) > DRAG_PIXELS)) return;
    const { spanMs } = this.#viewport;
    const startMs = drag.startMs - ((event.x - drag.x) / this.#plotWidth) * spanMs;
    this.showTip(null);
    this.#viewport.show({ startMs, endMs: startMs + spanMs });
  }

  #pick(moment: number | undefined): void {
    if (moment !== undefined && moment >= 0 && moment < this.memory.moments)
      this.workspace.choices.set("memory.moment", String(moment));
  }

  #handleKey({ key }: KeyboardEvent): boolean {
    if (key === "0") this.#viewport.showAll();
    else if (key === "ArrowLeft" || key === "ArrowRight")
      this.#pick(this.memory.moment + (key === "ArrowLeft" ? -1 : 1));
    else return false;
    return true;
  }
}

define("tracelane-memory-chart", MemoryChartView);
