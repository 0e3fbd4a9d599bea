import { clamp, rangeBetween, rangeOf, type Viewport } from "../state/viewport.js";
import type { DragMode, Workspace } from "../state/workspace.js";
import type { Surface } from "../ui/surface.js";
import { type Hit, hitTest } from "./hit-test.js";
import type { Scene, Sweep } from "./scene.js";

/** A press that moves less than this is a click. */
const DRAG_THRESHOLD = 4;
const WHEEL_LINE_PIXELS = 16;

interface Point {
  x: number;
  y: number;
}

interface Drag {
  mode: DragMode;
  origin: Point;
  originMs: number;
  moved: boolean;
}

export interface PointerHost {
  workspace: Workspace;
  surface: Surface;
  /** What was last painted. */
  scene(): Scene | undefined;
  scrollBy(pixels: number): void;
  /** `null` when the pointer leaves or is busy dragging. */
  hover(point: Point | null): void;
}

/** Zooms about `anchor` or pans by a turn of the wheel. Unless `zooms`, a plain turn is left to scroll. */
export function applyWheel(
  event: WheelEvent,
  viewport: Viewport,
  width: number,
  anchor: number,
  zooms: boolean,
): void {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    viewport.pan(((event.deltaX || event.deltaY) * unit) / width);
  } else if (zooms || event.ctrlKey || event.metaKey) {
    // A pinch on a trackpad comes as many small turns, a mouse wheel as few large ones.
    const turn = event.deltaY * unit;
    viewport.zoom(
      Math.exp(-Math.sign(turn) * Math.min(Math.abs(turn) * 0.012, 0.25 + Math.abs(turn) * 0.001)),
      anchor,
    );
  } else {
    return;
  }
  event.preventDefault();
}

/** Turns the mouse, the wheel and fingers on the timeline into moves and selections. */
export class PointerInput {
  sweep: Sweep | null = null;

  readonly #host: PointerHost;
  readonly #pressed = new Map<number, Point>();
  #drag: Drag | null = null;
  /** What the last press in the viewer selected, if it was a click on the canvas. */
  #clicked: Hit | null = null;

  constructor(host: PointerHost, signal: AbortSignal) {
    this.#host = host;
    const { canvas } = host.surface;
    canvas.addEventListener("pointerdown", (event) => this.#press(event), { signal });
    canvas.addEventListener("pointermove", (event) => this.#move(event), { signal });
    canvas.addEventListener("pointerup", (event) => this.#release(event), { signal });
    canvas.addEventListener("pointercancel", (event) => this.#end(event), { signal });
    canvas.addEventListener("pointerleave", () => host.hover(null), { signal });
    // The first click may open the drawer under the pointer, so the second need not land on the canvas.
    const root = canvas.getRootNode();
    root.addEventListener("mousedown", (event) => this.#pressAnywhere(event as MouseEvent), {
      signal,
      capture: true,
    });
    root.addEventListener("click", (event) => this.#swallowSecondClick(event as MouseEvent), {
      signal,
      capture: true,
    });
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { signal, passive: false });
  }

  #press(event: PointerEvent): void {
    const { surface, workspace } = this.#host;
    const scene = this.#host.scene();
    if (!scene || event.button > 1) return;
    const origin = surface.locate(event);
    surface.canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, origin);
    const pans = event.shiftKey || event.button === 1 || event.pointerType === "touch";
    const moved = this.#pressed.size > 1;
    this.#drag = {
      mode: pans ? "pan" : workspace.dragMode,
      origin,
      originMs: scene.frame.timeAt(origin.x),
      moved,
    };
  }

  #move(event: PointerEvent): void {
    const { surface, workspace } = this.#host;
    const point = surface.locate(event);
    const previous = this.#pressed.get(event.pointerId);
    const drag = this.#drag;
    const frame = this.#host.scene()?.frame;
    if (!drag || !previous || !frame) {
      this.#host.hover(point);
      return;
    }
    drag.moved ||= Math.hypot(point.x - drag.origin.x, point.y - drag.origin.y) >= DRAG_THRESHOLD;
    if (!drag.moved) return;
    this.#host.hover(null);
    this.#pressed.set(event.pointerId, point);
    const other = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      // Zooming about the finger that rests keeps both fingers on their times.
      const spread = (finger: Point): number => Math.max(24, Math.abs(finger.x - other.x));
      workspace.viewport.zoom(spread(point) / spread(previous), other.x / frame.width);
    } else if (drag.mode === "pan") {
      workspace.viewport.pan((previous.x - point.x) / frame.width);
      this.#host.scrollBy(previous.y - point.y);
    } else {
      const [top, bottom] = [Math.min(drag.origin.y, point.y), Math.max(drag.origin.y, point.y)];
      const tracks =
        drag.mode === "select" && drag.origin.y >= frame.fixed.top
          ? frame.tracksBetween(top, bottom)
          : [];
      const range = rangeBetween(drag.originMs, frame.timeAt(clamp(point.x, 0, frame.width)));
      this.sweep = tracks.length > 0 ? { ...range, tracks } : range;
      surface.invalidate();
    }
  }

  #release(event: PointerEvent): void {
    const { workspace } = this.#host;
    const { sweep } = this;
    const drag = this.#drag;
    this.#end(event);
    if (!drag) return;
    if (!drag.moved) this.#click(drag.origin);
    else if (sweep && drag.mode === "select") workspace.selectRange(sweep, sweep.tracks);
    else if (sweep && drag.mode === "zoom") workspace.viewport.show(sweep);
    else if (sweep) workspace.addMark(sweep, false);
  }

  #end(event: PointerEvent): void {
    this.#pressed.delete(event.pointerId);
    if (this.#pressed.size === 0) this.#drag = null;
    this.sweep = null;
    this.#host.surface.invalidate();
  }

  #click(point: Point): void {
    const { workspace } = this.#host;
    const scene = this.#host.scene();
    const hit = scene ? hitTest(scene, point) : null;
    this.#clicked = hit;
    if (hit?.kind === "event") workspace.run(workspace.selectEvent(hit.id));
    else if (hit) workspace.selectRange(rangeOf(hit.step), workspace.tracksOfHost(hit.step.host));
    else workspace.clearSelection();
  }

  /** A double click fits what its first click hit, wherever that has moved since. */
  #pressAnywhere(event: MouseEvent): void {
    const hit = this.#clicked;
    // A tap's mouse events come after it has been handled.
    if (event.detail !== 2 && event.target !== this.#host.surface.canvas) this.#clicked = null;
    if (event.detail !== 2 || !hit) return;
    event.preventDefault();
    this.#drag = null;
    this.#host.workspace.viewport.fit(rangeOf(hit.kind === "step" ? hit.step : hit));
  }

  #swallowSecondClick(event: MouseEvent): void {
    if (event.detail === 2 && this.#clicked) event.stopPropagation();
  }

  #wheel(event: WheelEvent): void {
    const { surface, workspace } = this.#host;
    const { x, y } = surface.locate(event);
    const overRuler = y < (this.#host.scene()?.frame.fixed.top ?? 0);
    applyWheel(
      event,
      workspace.viewport,
      surface.width,
      x / surface.width,
      overRuler || workspace.dragMode === "zoom",
    );
  }
}
