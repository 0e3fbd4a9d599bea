import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import type { Report } from "../../engine/api.js";
import type { ExportOptions, Scope } from "../../engine/types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { messageOf } from "../../engine/errors.js";
import { saveView } from "../state/save-view.js";
import type { Workspace } from "../state/workspace.js";
import { define, submitted } from "../ui/component.js";
import { download, fileStem } from "../ui/download.js";
import { formatBytes, formatCount, formatDuration } from "../ui/format.js";
import { DialogComponent } from "./dialog.js";

/** Above this size an export streams to a file where the browser can do that, rather than being gathered first. */
const STREAMED_EVENTS = 1_000_000;

const FORMATS: readonly { title: string; suffix: string; options?: ExportOptions }[] = [
  {
    title: "Chrome trace JSON, gzipped",
    suffix: ".trace.json.gz",
    options: { format: "json", gzip: true },
  },
  { title: "Chrome trace JSON", suffix: ".trace.json", options: { format: "json" } },
  { title: "XSpace", suffix: ".xplane.pb", options: { format: "xspace" } },
  { title: "Parquet, one row per event", suffix: ".parquet", options: { format: "parquet" } },
  { title: "Report: one HTML file with the findings and this view", suffix: ".html" },
];

interface Choice {
  title: string;
  scope: Scope;
}

function rangeChoices({ viewport, selectedRange }: Workspace): Choice[] {
  const choices: Choice[] = [{ title: "The whole trace", scope: {} }];
  if (!viewport.showsAll)
    choices.push({ title: `The view (${formatDuration(viewport.spanMs)})`, scope: viewport.range });
  if (selectedRange) {
    choices.push({
      title: `The selection (${formatDuration(selectedRange.endMs - selectedRange.startMs)})`,
      scope: selectedRange,
    });
  }
  return choices;
}

function trackChoices({ trace, tracks, selection }: Workspace): Choice[] {
  const some = (title: string, ids: readonly number[] = []): Choice[] =>
    ids.length > 0
      ? [{ title: `${title} (${formatCount(ids.length, "track")})`, scope: { tracks: ids } }]
      : [];
  const filtered = tracks.isFiltered
    ? tracks.drawn.filter((track) => tracks.matchesFilter(track))
    : [];
  const hosts = trace.info.hosts.length > 1 ? trace.info.hosts : [];
  return [
    { title: "All tracks", scope: {} },
    ...some("Selected", selection?.kind === "range" ? selection.tracks : []),
    ...some(
      "Pinned",
      [...tracks.pinned].filter((id) => !tracks.isAdded(id)),
    ),
    ...some(
      "Matching the filter",
      filtered.map((track) => track.id),
    ),
    ...hosts.map(({ id, name }) => ({ title: `Host ${name}`, scope: { hosts: [id] } })),
  ];
}

async function save(
  name: string,
  large: boolean,
  bytes: () => ReadableStream<Uint8Array>,
): Promise<void> {
  const { showSaveFilePicker } = window as {
    showSaveFilePicker?: (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;
  };
  if (large && showSaveFilePicker && window.top === window) {
    const file = await (await showSaveFilePicker({ suggestedName: name })).createWritable();
    await bytes().pipeTo(file);
  } else {
    download(name, await new Response(bytes()).blob());
  }
}

function select(
  label: string,
  name: string,
  choices: readonly { title: string }[],
): TemplateResult {
  return html`<label class="field"
    >${label}<select name=${name}>
      ${choices.map(({ title }, i) => html`<option value=${i}>${title}</option>`)}
    </select></label
  >`;
}

function scopeOf(workspace: Workspace, field: (name: string) => unknown, derived = false): Scope {
  const scope = {
    ...rangeChoices(workspace)[Number(field("range"))]?.scope,
    ...trackChoices(workspace)[Number(field("tracks"))]?.scope,
  };
  // A derived track that is named is exported, whatever `derived` says.
  if (scope.tracks && !derived) scope.tracks = workspace.tracks.withoutRepeats(scope.tracks);
  return scope;
}

function renderReport(report: Report | "preparing"): TemplateResult {
  if (report === "preparing") return html`<progress aria-label="Preparing the report"></progress>`;
  return html`<div class="stack" role="status">
    <b>It takes ${formatBytes(report.file.size)}, and holds:</b>
    ${report.contents.map((sentence) => html`<p class="prose">${sentence}</p>`)}
  </div>`;
}

class ExportDialog extends DialogComponent {
  /** `null` unless an export is under way. */
  @state() private writtenBytes: number | null = null;
  @state() private failure = "";
  /** A report is made as soon as it is chosen, so that its size is known before it is saved. */
  @state() private report: Report | "preparing" | null = null;
  readonly #abort = new AbortController();
  #preparation = new AbortController();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#abort.abort();
    this.#preparation.abort();
  }

  protected override render(): unknown {
    const { workspace } = this.context.loader;
    if (!workspace) return nothing;
    const { writtenBytes, failure, report } = this;
    return this.renderDialog(
      "Export",
      html`<form
        class="stack"
        @change=${({ currentTarget }: Event) => void this.#choose(workspace, new FormData(currentTarget as HTMLFormElement))}
        @submit=${(event: SubmitEvent) => void this.#export(workspace, submitted(event))}
      >
        ${select("Format", "format", FORMATS)}
        <div class="row">
          ${select("Time", "range", rangeChoices(workspace))}
          ${select("Tracks", "tracks", trackChoices(workspace))}
        </div>
        ${report ? renderReport(report) : html`<label class="row"><input type="checkbox" name="derived" />Include derived tracks</label>`}
        ${failure === "" ? nothing : html`<p class="danger prose" role="alert">${failure}</p>`}
        <div class="row buttons">
          ${writtenBytes === null ? nothing : html`<progress class="grow" aria-label="Exporting"></progress><span class="muted">${formatBytes(writtenBytes)}</span>`}
          <button type="button" @click=${() => this.close()}>Cancel</button>
          <button class="primary" ?disabled=${writtenBytes !== null || report === "preparing"}>
            Download
          </button>
        </div>
      </form>`,
    );
  }

  async #choose(workspace: Workspace, form: FormData): Promise<void> {
    this.#preparation.abort();
    const { signal } = (this.#preparation = new AbortController());
    this.failure = "";
    this.report = FORMATS[Number(form.get("format"))]?.options ? null : "preparing";
    if (!this.report) return;
    const { trace, title } = workspace;
    const scope = scopeOf(workspace, (name) => form.get(name));
    try {
      const report = await trace.report({ ...scope, title, state: saveView(workspace), signal });
      if (!signal.aborted) this.report = report;
    } catch (error) {
      if (!signal.aborted) [this.report, this.failure] = [null, messageOf(error)];
    }
  }

  async #export(workspace: Workspace, field: (name: string) => string): Promise<void> {
    const { trace, title } = workspace;
    const format = FORMATS[Number(field("format"))];
    if (!format?.options) {
      if (!this.report || this.report === "preparing") return;
      download(`${fileStem(title)}-report.html`, this.report.file);
      return this.close();
    }
    const derived = field("derived") !== "";
    const options = { ...format.options, ...scopeOf(workspace, field, derived), derived };
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => {
        this.writtenBytes = (this.writtenBytes ?? 0) + chunk.length;
        output.enqueue(chunk);
      },
    });
    this.failure = "";
    this.writtenBytes = 0;
    try {
      await save(
        `${fileStem(title)}-export${format.suffix}`,
        trace.info.events > STREAMED_EVENTS,
        () => trace.export(options).pipeThrough(counter, { signal: this.#abort.signal }),
      );
      this.close();
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError"))
        this.failure = messageOf(error);
    }
    this.writtenBytes = null;
  }
}

define("tracelane-export-dialog", ExportDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-export-dialog .context=${context}></tracelane-export-dialog>`;
}
