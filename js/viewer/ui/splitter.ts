import { html, type TemplateResult } from "lit";
import { clamp } from "../state/viewport.js";

interface Splitter {
  label: string;
  /** `x` sizes the pane on its left, `y` the pane below it. */
  axis: "x" | "y";
  size: number;
  min: number;
  max: number;
  onResize: (size: number) => void;
}

const KEY_STEPS: Record<string, number> = {
  ArrowRight: 24,
  ArrowUp: 24,
  ArrowLeft: -24,
  ArrowDown: -24,
};

/** An edge that resizes a pane, by dragging or with the arrow keys. */
export function splitter({ label, axis, size, min, max, onResize }: Splitter): TemplateResult {
  const resizeBy = (pixels: number): void => onResize(clamp(size + pixels, min, max));
  const onPointerDown = (down: PointerEvent): void => {
    const edge = down.currentTarget as HTMLElement;
    edge.setPointerCapture(down.pointerId);
    edge.onpointermove = (move) =>
      resizeBy(axis === "x" ? move.clientX - down.clientX : down.clientY - move.clientY);
    edge.onpointerup = edge.onpointercancel = () => (edge.onpointermove = null);
    down.preventDefault();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = KEY_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resizeBy(step);
  };
  const place =
    axis === "x"
      ? `left:${size - 2}px;top:0;bottom:0;width:4px;cursor:col-resize`
      : "left:0;right:0;top:-2px;height:4px;cursor:row-resize";
  return html`<div
    class="splitter"
    role="separator"
    tabindex="0"
    aria-label=${label}
    aria-orientation=${axis === "x" ? "vertical" : "horizontal"}
    aria-valuenow=${Math.round(size)}
    aria-valuemin=${min}
    aria-valuemax=${Math.round(max)}
    .style=${place}
    @pointerdown=${onPointerDown}
    @keydown=${onKeyDown}
  ></div>`;
}
