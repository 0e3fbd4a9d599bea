import { type CSSResult, LitElement } from "lit";
import { property } from "lit/decorators.js";
import type { Observable } from "../state/observable.js";
import type { Workspace } from "../state/workspace.js";
import type { Theme } from "./theme.js";

/**
 * A part of the viewer. All parts render into the one shadow root of `<trace-lane>`, so that labels
 * and focus work across them, and each adds its style sheet there when it is first used.
 */
export class Component extends LitElement {
  static sheets: readonly CSSResult[] = [];

  readonly #subscriptions = new Map<Observable, () => void>();

  /** The state whose changes render this part again. */
  protected observed(): readonly (Observable | null)[] {
    return [];
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const root = this.getRootNode() as ShadowRoot;
    for (const { styleSheet } of (this.constructor as typeof Component).sheets) {
      if (styleSheet && !root.adoptedStyleSheets.includes(styleSheet))
        root.adoptedStyleSheets.push(styleSheet);
    }
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#subscribeTo([]);
  }

  protected override update(changes: Map<string, unknown>): void {
    this.#subscribeTo(this.isConnected ? this.observed() : []);
    const focused = (this.getRootNode() as Partial<ShadowRoot>).activeElement;
    super.update(changes);
    // A control that is rendered away takes the focus with it, and the keys would go dead.
    if (focused && (!focused.isConnected || focused.closest("[hidden]"))) {
      this.dispatchEvent(new Event("focuslost", { bubbles: true }));
    }
  }

  #subscribeTo(sources: readonly (Observable | null)[]): void {
    for (const [source, unsubscribe] of this.#subscriptions) {
      if (sources.includes(source)) continue;
      unsubscribe();
      this.#subscriptions.delete(source);
    }
    for (const source of sources) {
      if (!source || this.#subscriptions.has(source)) continue;
      this.#subscriptions.set(
        source,
        source.subscribe(() => this.requestUpdate()),
      );
    }
  }
}

/** A part that shows one workspace for all its life. */
export class WorkspaceComponent extends Component {
  @property({ attribute: false }) workspace!: Workspace;
  @property({ attribute: false }) theme!: Theme;

  protected override observed(): readonly (Observable | null)[] {
    return [this.workspace];
  }
}

export function define(name: `tracelane-${string}`, component: CustomElementConstructor): void {
  if (!customElements.get(name)) customElements.define(name, component);
}

/** The text of the field that an event came from. */
export function valueOf(event: Event): string {
  return (event.target as HTMLInputElement | HTMLSelectElement).value;
}

/** Stops a form from navigating, and gives a reader of its fields. */
export function submitted(event: SubmitEvent): (name: string) => string {
  event.preventDefault();
  const data = new FormData(event.target as HTMLFormElement);
  return (name) => {
    const value = data.get(name);
    return typeof value === "string" ? value.trim() : "";
  };
}
