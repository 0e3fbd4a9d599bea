import { html, nothing, type PropertyValues, svg, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import {
  type GraphLayout,
  layOutGraph,
  LINE_HEIGHT,
  NODE_PADDING,
} from "../../../engine/graph-layout.js";
import type { GraphNode, Instruction } from "../../../engine/program-types.js";
import { clamp } from "../../state/viewport.js";
import { define, WorkspaceComponent } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { abbreviate, formatDuration } from "../../ui/format.js";
import { iconButton } from "../../ui/icons.js";
import { failureNotice } from "../../ui/notices.js";
import { keptChoice, picker } from "../page-parts.js";
import { selectInstruction } from "./instruction-facts.js";

const DISTANCES = ["1", "2", "3", "4", "6", "10"];
const USUAL_DISTANCE = DISTANCES.indexOf("2");
const DRAG_PIXELS = 4;
/** Below this, a node's text cannot be read. */
const LEAST_FIRST_SCALE = 0.7;

interface Camera {
  x: number;
  y: number;
  scale: number;
}

/** The instructions around one, coloured by their time. Dragging pans, and the wheel zooms. */
class ProgramGraphView extends WorkspaceComponent {
  @property({ attribute: false }) selected!: Instruction;
  @state() private camera: Camera = { x: 0, y: 0, scale: 1 };

  #framed: GraphLayout | undefined;
  /** The node that was last opened or shut, to keep in view. */
  #toggled: string | undefined;
  #drag: { x: number; y: number; camera: Camera; hasMoved: boolean } | undefined;

  readonly #graph = new EngineTask(this, {
    args: () => {
      const { choices, toolHost } = this.workspace;
      const centre = choices.get("programs.centre") || this.selected.name;
      return [
        this.selected.program,
        centre,
        this.#distance.index,
        choices.get("programs.open"),
        toolHost,
      ] as const;
    },
    task: async ([program, instruction, distance, , host], { signal }) => {
      const options = {
        program,
        instruction,
        distance: Number(DISTANCES[distance]),
        open: this.#opened,
        host: host ?? undefined,
      };
      const graph = await this.workspace.trace.programGraph({ ...options, signal });
      return { graph, layout: layOutGraph(graph, formatDuration) };
    },
  });

  get #distance(): ReturnType<typeof keptChoice> {
    return keptChoice(this.workspace, "programs.distance", DISTANCES, USUAL_DISTANCE);
  }

  get #opened(): string[] {
    return this.workspace.choices.get("programs.open").split(" ").filter(Boolean);
  }

  protected override render(): unknown {
    const { value, error } = this.#graph;
    const { index, choose } = this.#distance;
    const { x, y, scale } = this.camera;
    const drawing = html`<svg
      class="graph"
      role="group"
      aria-label="The graph around the instruction"
      @wheel=${(event: WheelEvent) => this.#wheel(event)}
      @pointerdown=${(event: PointerEvent) => (this.#drag = { x: event.x, y: event.y, camera: this.camera, hasMoved: false })}
      @pointermove=${(event: PointerEvent) => this.#move(event)}
    >
      <marker id="graph-arrow" refX="7" refY="3" markerWidth="7" markerHeight="6" orient="auto">
        <path d="M0 0L7 3L0 6z" />
      </marker>
      <g transform="translate(${x} ${y}) scale(${scale})">
        ${guard([value, this.selected], () => value && this.#renderLayout(value.layout))}
      </g>
    </svg>`;
    return html`<div class="row bar">
        ${picker("Distance", DISTANCES, index, choose)}
        <span class="muted grow clip" role="status"
          >${value?.graph.isCutShort ? "Some nodes are left out. " : ""}Double-click a node to go
          there.</span
        >
        ${iconButton("minus", "Zoom out", () => this.#zoom(1 / 1.4))}
        ${iconButton("plus", "Zoom in", () => this.#zoom(1.4))}
        ${iconButton("fit", "Fit the graph", () => this.#frame(0))}
      </div>
      ${error ? failureNotice("The graph cannot be shown", error) : drawing}`;
  }

  protected override updated(changes: PropertyValues): void {
    super.updated(changes);
    const layout = this.#graph.value?.layout;
    if (layout === this.#framed) return;
    this.#framed = layout;
    this.#frame(LEAST_FIRST_SCALE);
    this.#toggled = undefined;
  }

  #renderLayout({ frames, edges, nodes }: GraphLayout): unknown {
    const { name } = this.selected;
    const mostMs = Math.max(Number.MIN_VALUE, ...nodes.map(({ node }) => node.deviceMs ?? 0));
    return [
      frames.map(
        ({ x, y, width, height }) =>
          svg`<rect class="frame" x=${x} y=${y} width=${width} height=${height} rx="8" />`,
      ),
      edges.map(
        ({ from, to, path }) =>
          svg`<path class="edge ${from === name || to === name ? "near" : ""}" d=${path} marker-end="url(#graph-arrow)" />`,
      ),
      nodes.map((placed) => this.#renderNode(placed, mostMs)),
    ];
  }

  #renderNode(
    { node, lines, x, y, width, height }: GraphLayout["nodes"][number],
    mostMs: number,
  ): TemplateResult {
    const control = (act: () => void) => (event: Event) => {
      if (
        event instanceof KeyboardEvent
          ? event.key === "Enter" || event.key === " "
          : !this.#drag?.hasMoved
      )
        act();
    };
    const select = control(() => this.#select(node));
    const toggle = control(() => this.#toggle(node));
    const opener = svg`<g class="opener" role="button" tabindex="0" aria-label="${node.isOpen ? "Shut" : "Open"} ${abbreviate(node.name)}" transform="translate(${width - 20} 3)" @click=${toggle} @keydown=${toggle}>
      <rect width="17" height="17" rx="4" /><path d=${node.isOpen ? "M4 8.5h9" : "M4 8.5h9M8.5 4v9"} /></g>`;
    return svg`<g transform="translate(${x} ${y})">
      <g class="node" role="button" tabindex="0" aria-label=${abbreviate(node.name)} aria-current=${node.name === this.selected.name}
          @click=${select} @keydown=${select} @dblclick=${() => selectInstruction(this.workspace, node.name)}>
        <title>${abbreviate([node.name, node.shape + node.layout, node.sharding, node.scope, node.source].filter(Boolean).join("\n"), 1000)}</title>
        <rect width=${width} height=${height} rx="6" .style=${`--heat:${(70 * (node.deviceMs ?? 0)) / mostMs}%`} />
        ${lines.map((line, i) => svg`<text x=${NODE_PADDING} y=${(i + 1) * LINE_HEIGHT}>${line}</text>`)}
      </g>
      ${node.canOpen ? opener : nothing}
    </g>`;
  }

  /** The graph stays as it is. */
  #select({ name }: GraphNode): void {
    const { choices } = this.workspace;
    choices.set("programs.centre", this.#graph.value?.graph.centre ?? "");
    choices.set("programs.instruction", name);
  }

  #toggle({ name, isOpen }: GraphNode): void {
    const others = this.#opened.filter((each) => each !== name);
    this.#toggled = name;
    this.workspace.choices.set("programs.open", (isOpen ? others : [...others, name]).join(" "));
  }

  get #box(): DOMRect {
    return (this.querySelector("svg.graph") ?? this).getBoundingClientRect();
  }

  /** Fits the graph or, if that takes less than `leastScale`, centres its main node. */
  #frame(leastScale: number): void {
    if (!this.#graph.value) return;
    const { graph, layout } = this.#graph.value;
    const box = this.#box;
    const scale = clamp(
      Math.min(box.width / layout.width, box.height / layout.height),
      leastScale,
      1,
    );
    const name = this.#toggled ?? graph.centre;
    const main =
      layout.frames.find((frame) => frame.name === name) ??
      layout.nodes.find(({ node }) => node.name === name);
    const offset = (room: number, size: number, middle = size / 2): number =>
      size * scale <= room
        ? (room - size * scale) / 2
        : clamp(room / 2 - middle * scale, room - size * scale, 0);
    this.camera = {
      x: offset(box.width, layout.width, main && main.x + main.width / 2),
      y: offset(box.height, layout.height, main && main.y + main.height / 2),
      scale,
    };
  }

  #zoom(factor: number, anchorX = this.#box.width / 2, anchorY = this.#box.height / 2): void {
    const { x, y, scale: before } = this.camera;
    const scale = clamp(before * factor, 0.02, 3);
    this.camera = {
      x: anchorX - ((anchorX - x) * scale) / before,
      y: anchorY - ((anchorY - y) * scale) / before,
      scale,
    };
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const { left, top } = this.#box;
    this.#zoom(Math.exp(-clamp(event.deltaY, -120, 120) / 400), event.x - left, event.y - top);
  }

  #move(event: PointerEvent): void {
    const drag = this.#drag;
    if (!drag || event.buttons === 0) return;
    const [dx, dy] = [event.x - drag.x, event.y - drag.y];
    drag.hasMoved ||= Math.hypot(dx, dy) > DRAG_PIXELS;
    if (drag.hasMoved)
      this.camera = { ...drag.camera, x: drag.camera.x + dx, y: drag.camera.y + dy };
  }
}

define("tracelane-program-graph", ProgramGraphView);
