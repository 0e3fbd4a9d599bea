import { css, html, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { FlameNode } from "../../engine/types.js";
import { CanvasComponent, type Tip } from "../ui/canvas-component.js";
import { define } from "../ui/component.js";
import { abbreviate, formatCount, formatDuration, formatPercent } from "../ui/format.js";
import type { Surface } from "../ui/surface.js";
import { sliceColour } from "../ui/theme.js";

const ROW_HEIGHT = 19;

interface Box {
  node: FlameNode;
  parent: Box | null;
  /** Longest first. */
  children: Box[];
  depth: number;
  leftMs: number;
}

const styles = css`
  tracelane-flame-graph {
    flex: 1;
    min-height: 0;
    margin: 8px 10px 0;
    overflow: hidden auto;
    & .flame {
      position: sticky;
      top: 0;
      height: 100%;
    }
    & canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      cursor: pointer;
    }
  }
`;

/** Lays the nodes out under one root, and counts the rows. */
function arrange(nodes: readonly FlameNode[], rootName: string): { root: Box; rows: number } {
  const all = { name: rootName, parent: -1, count: 0, totalMs: 0, selfMs: 0 };
  const root: Box = { node: all, parent: null, children: [], depth: 0, leftMs: 0 };
  const boxes: Box[] = [];
  let rows = 1;
  for (const node of nodes) {
    const parent = boxes[node.parent] ?? root;
    const box = { node, parent, children: [], depth: parent.depth + 1, leftMs: 0 };
    boxes.push(box);
    parent.children.push(box);
    rows = Math.max(rows, box.depth + 1);
    if (parent === root) {
      all.totalMs += node.totalMs;
      all.count += node.count;
    }
  }
  for (const box of [root, ...boxes]) {
    let { leftMs } = box;
    for (const child of box.children.sort((a, b) => b.node.totalMs - a.node.totalMs)) {
      child.leftMs = leftMs;
      leftMs += child.node.totalMs;
    }
  }
  return { root, rows };
}

/** Call paths merged by name, callers on top. A click zooms to a path; a double click goes to its name's durations. */
class FlameGraph extends CanvasComponent {
  static override sheets = [styles];
  @property({ attribute: false }) nodes: readonly FlameNode[] = [];
  @property({ attribute: false }) rootName = "All selected";
  /** What a double click or Enter does, in place of showing the name's durations. */
  @property({ attribute: false }) onInspect?: (place: number) => void;
  /** For nodes whose sizes are no times. */
  @property({ attribute: false }) measure = { format: formatDuration, noun: "call" };
  @state() private zoomed!: Box;

  #tree = arrange([], "");
  #painted: { box: Box; left: number; right: number }[] = [];

  protected override willUpdate(changes: PropertyValues): void {
    if (!changes.has("nodes")) return;
    this.#tree = arrange(this.nodes, this.rootName);
    this.zoomed = this.#tree.root;
  }

  protected override render(): TemplateResult {
    const { title, detail } = this.#describe(this.zoomed);
    return html`<div class="flame">
        <canvas
          tabindex="0"
          role="application"
          aria-label="Flame graph. The arrow keys move through it, and Enter shows ${this.onInspect ? "an event" : "durations"}."
        ></canvas>
        ${this.renderTooltip()}
        <div class="unseen" aria-live="polite">${abbreviate(title)}, ${detail}</div>
      </div>
      <div .style=${`height:calc(${this.#tree.rows * ROW_HEIGHT}px - 100%)`}></div>`;
  }

  protected override attach(surface: Surface, signal: AbortSignal): void {
    const { canvas } = surface;
    const boxAt = (event: MouseEvent): Box | undefined => {
      const { x, y } = surface.locate(event);
      const depth = Math.floor((y + this.scrollTop) / ROW_HEIGHT);
      return this.#painted.find(
        ({ box, left, right }) => box.depth === depth && x >= left && x < right,
      )?.box;
    };
    const hover = (event: MouseEvent): void => {
      const box = boxAt(event);
      this.showTip(box ? this.#describe(box) : null, surface.locate(event));
    };
    canvas.addEventListener("pointermove", hover, { signal });
    canvas.addEventListener("pointerleave", () => this.showTip(null), { signal });
    canvas.addEventListener("click", (event) => (this.zoomed = boxAt(event) ?? this.#tree.root), {
      signal,
    });
    canvas.addEventListener("dblclick", () => this.#inspect(), { signal });
    canvas.addEventListener("keydown", (event) => this.#handleKey(event), { signal });
    this.addEventListener("scroll", () => surface.invalidate(), { signal });
  }

  protected override paint(surface: Surface): void {
    const { theme, zoomed, scrollTop } = this;
    const scale = surface.width / (zoomed.node.totalMs || 1);
    surface.fill(theme.colours.background, 0, 0, surface.width, surface.height);
    this.#painted = [];
    const pending = [this.#tree.root];
    for (let box = pending.pop(); box; box = pending.pop()) {
      const start = (box.leftMs - zoomed.leftMs) * scale;
      const left = Math.max(0, start);
      const right = Math.min(surface.width, start + box.node.totalMs * scale);
      const y = box.depth * ROW_HEIGHT - scrollTop;
      if (right - left < 0.3 || y > surface.height) continue;
      for (const child of box.children) pending.push(child);
      if (y < -ROW_HEIGHT) continue;
      const above = box.depth < zoomed.depth || !box.parent;
      surface.fill(
        above ? theme.colours.hover : sliceColour(theme, box.node.name),
        left,
        y,
        Math.max(1, right - left - 1),
        ROW_HEIGHT - 1,
      );
      surface.context.fillStyle = theme.colours.text;
      const name = this.workspace.names.short(box.node.name);
      const text = right - left > 260 ? `${name} · ${this.measure.format(box.node.totalMs)}` : name;
      if (right - left > 24) surface.label(text, left + 4, y + ROW_HEIGHT / 2, right - left - 8);
      this.#painted.push({ box, left, right });
    }
  }

  #describe({ node }: Box): Tip {
    const share = formatPercent(node.totalMs / (this.#tree.root.node.totalMs || 1));
    const { format, noun } = this.measure;
    const detail = `${format(node.totalMs)} (${share}) · self ${format(node.selfMs)} · ${formatCount(node.count, noun)}`;
    return { title: this.workspace.names.short(node.name), detail };
  }

  #inspect(): void {
    const { node, parent } = this.zoomed;
    if (!parent) return;
    if (this.onInspect) this.onInspect(this.nodes.indexOf(node));
    else this.workspace.set({ inspectedName: node.name, drawerTab: "durations" });
  }

  #handleKey(event: KeyboardEvent): void {
    const { zoomed } = this;
    const siblings = zoomed.parent?.children ?? [];
    const place = siblings.indexOf(zoomed);
    const moves: Record<string, Box | null | undefined> = {
      ArrowUp: zoomed.parent,
      ArrowDown: zoomed.children[0],
      ArrowLeft: siblings[place - 1],
      ArrowRight: siblings[place + 1],
    };
    if (event.key === "Enter") this.#inspect();
    else if (event.key in moves) this.zoomed = moves[event.key] ?? zoomed;
    else return;
    this.scrollTop = this.zoomed.depth * ROW_HEIGHT - this.clientHeight / 2;
    event.preventDefault();
  }
}

define("tracelane-flame-graph", FlameGraph);
