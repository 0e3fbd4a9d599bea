import type { Assets, Source, Trace } from "../engine/api.js";
import type { TimeRange, TraceInfo } from "../engine/types.js";
import type { Shell } from "./shell/shell.js";
import { messageOf } from "../engine/errors.js";
import { errorCode } from "./state/errors.js";
import { Loader, type LoadRequest } from "./state/loader.js";
import type {
  LoadOptions,
  NamedProfile,
  Selection,
  ThemeName,
  ViewState,
} from "./state/public-types.js";
import { restoreView } from "./state/restore-view.js";
import { saveView } from "./state/save-view.js";
import { Settings } from "./state/settings.js";

import type { Workspace } from "./state/workspace.js";

export interface TraceLaneEventMap {
  load: CustomEvent<{ info: TraceInfo; title: string; source: Source; options: LoadOptions }>;
  error: CustomEvent<{ code: string | null; message: string }>;
  /** The profile was closed, and no other has taken its place. */
  close: CustomEvent<null>;
  selection: CustomEvent<Selection | null>;
  range: CustomEvent<TimeRange>;
  /** `state` may have changed. */
  statechange: CustomEvent<null>;
}

// A server has no HTMLElement. Everything else that needs a DOM is imported once an element is connected.
const ElementBase =
  typeof HTMLElement === "undefined" ? (Object as unknown as typeof HTMLElement) : HTMLElement;

/** `<trace-lane>`: the public face of the viewer. */
export class TraceLaneElement extends ElementBase {
  static readonly observedAttributes = ["src", "theme", "capture-url", "engine-url"];

  readonly #root = this.attachShadow({ mode: "open" });
  readonly #loader = new Loader({ previews: true });
  readonly #compared = new Loader();
  readonly #settings = new Settings();
  readonly #prefersDark = matchMedia("(prefers-color-scheme: dark)");
  #shell: Promise<Shell> | undefined;
  #announced: Workspace | null = null;
  #source: Source | null = null;
  /** What to open when the element is next connected. */
  #deferred: Omit<LoadRequest, "title"> | null = null;

  constructor() {
    super();
    this.#loader.subscribe(() => this.#announceLoad());
  }

  /** The URL of a profile. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }
  set src(url: string) {
    this.setAttribute("src", url);
  }

  /** Anything that `open()` takes. Setting it loads it; `null` closes the profile. */
  get source(): Source | null {
    return this.#source;
  }
  set source(source: Source | null) {
    if (source === this.#source) return;
    this.#source = source;
    if (source === null) this.close();
    else if (this.isConnected) void this.load(source);
    else this.#deferred = { source, options: {} };
  }

  get theme(): ThemeName {
    const theme = this.getAttribute("theme");
    return theme === "light" || theme === "dark" ? theme : "auto";
  }
  set theme(theme: ThemeName) {
    this.setAttribute("theme", theme);
  }

  /** Profiles that the Compare page offers. */
  get profiles(): readonly NamedProfile[] {
    return this.#settings.profiles;
  }
  set profiles(profiles: readonly NamedProfile[]) {
    this.#settings.set({ profiles });
  }

  /** Where the worker and the Wasm module are, if not beside the package. Set it before a source. */
  get assets(): Assets | undefined {
    return this.#loader.assets;
  }
  set assets(assets: Assets | undefined) {
    this.#loader.assets = this.#compared.assets = assets;
  }

  /** The open trace. The element owns it, and closes it. */
  get trace(): Trace | null {
    return this.#loader.workspace?.trace ?? null;
  }

  /** The stretch of time on screen. */
  get range(): TimeRange | null {
    return this.#loader.workspace?.viewport.range ?? null;
  }

  get selection(): Selection | null {
    return this.#loader.workspace?.selection ?? null;
  }

  get state(): ViewState {
    return this.#loader.workspace ? saveView(this.#loader.workspace) : {};
  }

  /** Gives `null` if the load was cancelled or failed. A failure is shown, and fires `error`. */
  async load(source: Source, options: LoadOptions = {}): Promise<Trace | null> {
    this.#source = source;
    this.#deferred = null;
    return (await this.#loader.load(source, options))?.trace ?? null;
  }

  /** Opens a second profile as B on the Compare page. */
  async compare(source: Source, options: LoadOptions = {}): Promise<Trace | null> {
    this.#workspace().set({ page: "compare" });
    return (await this.#compared.load(source, options))?.trace ?? null;
  }

  /** Closes the profile and frees its worker. */
  close(): void {
    this.#source = null;
    this.#deferred = null;
    this.#loader.close();
    this.#compared.close();
  }

  /** Shows a stretch of time, or the whole trace. */
  showRange(range?: TimeRange): void {
    const workspace = this.#workspace();
    workspace.set({ page: "timeline" });
    workspace.viewport.show(range ?? workspace.viewport.bounds);
  }

  /** Selects an event by id and brings it into view, or selects a range, or with `null` nothing. */
  async select(
    target: number | (TimeRange & { tracks?: readonly number[] }) | null,
  ): Promise<void> {
    const workspace = this.#workspace();
    workspace.set({ page: "timeline" });
    if (target === null) workspace.clearSelection();
    else if (typeof target === "number") await workspace.selectEvent(target, "focus");
    else workspace.selectRange(target, target.tracks);
  }

  /** Goes to a view that `state` gave. */
  async restore(state: ViewState): Promise<void> {
    const workspace = this.#workspace();
    if (this.#loader.failure) this.#loader.cancel();
    await restoreView(workspace, state);
  }

  /** Gives the keys to the viewer. */
  override focus(): void {
    void this.#shell?.then((shell) => shell.takeFocus());
  }

  override addEventListener<K extends keyof TraceLaneEventMap>(
    type: K,
    listener: (event: TraceLaneEventMap[K]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(...parameters: Parameters<HTMLElement["addEventListener"]>): void;
  override addEventListener(...parameters: Parameters<HTMLElement["addEventListener"]>): void {
    super.addEventListener(...parameters);
  }

  connectedCallback(): void {
    this.#adoptEarlyProperties("assets", "src", "source", "theme", "profiles");
    this.#prefersDark.addEventListener("change", this.#applyTheme);
    this.#applyTheme();
    this.#shell ??= import("./shell/shell.js").then(({ Shell }) =>
      this.#root.appendChild(new Shell(this.#loader, this.#compared, this.#settings)),
    );
    if (this.#deferred) void this.load(this.#deferred.source, this.#deferred.options);
  }

  disconnectedCallback(): void {
    this.#prefersDark.removeEventListener("change", this.#applyTheme);
    // An element that is only being moved is connected again by then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      const { loading, current } = this.#loader;
      const resumed = current && {
        source: current.source,
        options: { ...current.options, state: this.state },
      };
      this.#deferred ??= loading ?? resumed;
      this.#loader.close();
      this.#compared.close();
    });
  }

  attributeChangedCallback(name: string, _previous: string | null, value: string | null): void {
    this.#adoptEarlyProperties("assets");
    // It holds for `src` too, whichever of the two comes first.
    this.#loader.engineUrl = this.#compared.engineUrl =
      this.getAttribute("engine-url") ?? undefined;
    if (name === "src") this.source = value === "" ? null : value;
    else if (name === "theme") this.#applyTheme();
    else if (name === "capture-url") this.#settings.set({ captureUrl: value });
  }

  readonly #applyTheme = (): void => {
    this.#settings.set({
      dark: this.theme === "auto" ? this.#prefersDark.matches : this.theme === "dark",
    });
  };

  /** A property set before the element was defined hides its accessor. */
  #adoptEarlyProperties(...names: string[]): void {
    for (const name of names) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  #workspace(): Workspace {
    if (!this.#loader.workspace)
      throw new Error("No profile is open. Wait for the element's load event.");
    return this.#loader.workspace;
  }

  #emit<K extends keyof TraceLaneEventMap>(type: K, detail: TraceLaneEventMap[K]["detail"]): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #announceLoad(): void {
    const { current, failure, workspace } = this.#loader;
    if (failure)
      this.#emit("error", { code: errorCode(failure.error), message: messageOf(failure.error) });
    if (workspace === this.#announced) return;
    this.#announced = workspace;
    if (!current) return this.#emit("close", null);
    this.#relayChanges(current.workspace);
    const { title, source, options } = current;
    this.#emit("load", { info: current.workspace.trace.info, title, source, options });
  }

  #relayChanges(workspace: Workspace): void {
    let selection: Selection | null = null;
    workspace.subscribe(() => {
      if (selection !== workspace.selection) {
        selection = workspace.selection;
        this.#emit("selection", selection);
      }
      this.#emit("statechange", null);
    });
    workspace.tracks.scroll.subscribe(() => this.#emit("statechange", null));
    workspace.viewport.subscribe(() => {
      this.#emit("range", workspace.viewport.range);
      this.#emit("statechange", null);
    });
  }
}
