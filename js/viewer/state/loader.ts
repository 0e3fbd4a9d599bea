import type { Assets, NamedSource, Progress, SingleSource, Source } from "../../engine/api.js";
import { open } from "../../engine/index.js";
import { previewableParts, watchPace } from "./long-load.js";
import { Observable } from "./observable.js";
import type { Preview } from "./preview.js";
import type { LoadOptions } from "./public-types.js";
import { restoreView } from "./restore-view.js";
import { HUGE_TRACE_EVENTS, Workspace } from "./workspace.js";

export interface LoadRequest {
  source: Source;
  options: LoadOptions;
  title: string;
}

function nameOf(source: SingleSource | NamedSource): string {
  if (typeof source === "string" || source instanceof URL) {
    const [path = ""] = String(source).split(/[?#]/);
    return path.split("/").at(-1) ?? "";
  }
  if ("path" in source) return source.path.split("/")[0] ?? "";
  return source instanceof File ? source.name : "";
}

function titleOf(source: Source): string {
  const names = new Set([source].flat().map(nameOf));
  const [first = ""] = names;
  if (first === "") return "Profile";
  return names.size > 1 ? `${first} and ${names.size - 1} more` : first;
}

/** Opens profiles, one at a time. The open one stays until the next has loaded, so a bad file costs nothing. */
export class Loader extends Observable {
  current: (LoadRequest & { workspace: Workspace }) | null = null;
  loading: (LoadRequest & { progress: Progress | null }) | null = null;
  /** `engineStarted` is false where the load failed before the engine had reported anything. */
  failure: (LoadRequest & { error: unknown; engineStarted: boolean }) | null = null;

  assets: Assets | undefined;
  engineUrl: string | undefined;

  #abort = new AbortController();
  #preview: Preview | null = null;

  /** With `previews`, a long load shows its first hosts meanwhile. */
  constructor(private readonly options = { previews: false }) {
    super();
  }

  get workspace(): Workspace | null {
    return this.current?.workspace ?? null;
  }

  /** The workspace that belongs on screen. During a load, only its preview does. */
  get shown(): Workspace | null {
    if (this.loading) return this.#preview?.workspace ?? null;
    return this.failure ? null : this.workspace;
  }

  /** Gives `null` if the load failed, which sets `failure`, or was cancelled. */
  async load(source: Source, options: LoadOptions = {}): Promise<Workspace | null> {
    const { title = titleOf(source), state, ...openOptions } = options;
    const request = { source, options, title };
    this.#abort.abort();
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    // Two huge traces may not fit in memory together.
    if ((this.workspace?.trace.info.events ?? 0) >= HUGE_TRACE_EVENTS) this.#closeCurrent();
    const previewing = new AbortController();
    signal.addEventListener("abort", () => previewing.abort());
    const followPace = this.#previewIfLong(request, previewing.signal);
    const onProgress = (progress: Progress | null): void => {
      if (signal.aborted) return;
      if (progress) followPace?.(progress);
      this.loading = { ...request, progress };
      this.notify();
    };
    this.failure = null;
    onProgress(null);
    try {
      const { assets, engineUrl } = this;
      const trace = await open(source, { assets, engineUrl, ...openOptions, signal, onProgress });
      if (signal.aborted) {
        await trace.close();
        return null;
      }
      const workspace = new Workspace(trace, title);
      // A finished load has nothing left to cancel.
      this.#abort = new AbortController();
      if (state) workspace.run(restoreView(workspace, state));
      if (this.#preview) workspace.run(this.#preview.handOver(workspace));
      this.#closeCurrent();
      this.current = { ...request, workspace };
    } catch (error) {
      if (signal.aborted) return null;
      this.failure = { ...request, error, engineStarted: Boolean(this.loading?.progress) };
    }
    previewing.abort();
    this.loading = null;
    this.notify();
    return this.failure ? null : this.workspace;
  }

  /** Ends a load or dismisses its failure, and goes back to the profile that was open. */
  cancel(): void {
    this.#abort.abort();
    this.loading = null;
    this.failure = null;
    this.notify();
  }

  close(): void {
    this.#closeCurrent();
    this.cancel();
  }

  /** Gives what takes the load's progress. The preview lasts until `signal`. */
  #previewIfLong(
    { source, options, title }: LoadRequest,
    signal: AbortSignal,
  ): ((progress: Progress) => void) | null {
    const { assets, engineUrl } = this;
    const parts = this.options.previews && previewableParts(source, { engineUrl, ...options });
    if (!parts) return null;
    const show = async (totalBytes: number): Promise<void> => {
      const { openPreview } = await import("./preview.js");
      const preview = await openPreview(parts, title, { assets, ...options, signal }, totalBytes);
      if (!preview) return;
      if (signal.aborted) return preview.workspace.trace.close();
      signal.addEventListener("abort", () => {
        void preview.workspace.trace.close();
        this.#preview = null;
      });
      this.#preview = preview;
      this.notify();
    };
    // The load itself reports whatever is wrong with the files.
    return watchPace(signal, (totalBytes) => void show(totalBytes).catch(() => {}));
  }

  #closeCurrent(): void {
    void this.workspace?.trace.close();
    this.current = null;
  }
}
