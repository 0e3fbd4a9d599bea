import { html, nothing, type TemplateResult } from "lit";
import { PAGE_TITLES } from "../common/page-titles.js";
import { loadsPart } from "../common/part-form.js";
import type { DialogName } from "../common/viewer-context.js";
import type { CaptureSession } from "../state/capture-session.js";
import type { Loader } from "../state/loader.js";
import type { Page } from "../state/public-types.js";
import type { Workspace } from "../state/workspace.js";
import { valueOf } from "../ui/component.js";
import { icon, iconButton } from "../ui/icons.js";
import { withoutSuffixes } from "../ui/download.js";
import { clipMiddle } from "../ui/clip-middle.js";

interface TopBar {
  loader: Loader;
  /** `null` while a load or its failure fills the screen. */
  workspace: Workspace | null;
  /** `null` where there is no proxy to capture with. */
  capture: CaptureSession | null;
  showDialog: (name: DialogName) => void;
}

function titleOf(title: string): TemplateResult {
  return html`<span class="profile-title" title=${title}
    >${clipMiddle(withoutSuffixes(title))}</span
  >`;
}

function profileName(loader: Loader, showDialog: TopBar["showDialog"]): unknown {
  if (loader.loading) return titleOf(loader.loading.title);
  if (!loader.current) return nothing;
  const { source, options, title, workspace } = loader.current;
  const { runs, run } = workspace.trace.info;
  const pick = (event: Event): void =>
    void loader.load(source, { title: options.title, run: valueOf(event) });
  return html`${titleOf(title)}
  ${loadsPart(options) ? html`<button title="Load another time range or other hosts" @click=${() => showDialog("part")}>Partly loaded</button>` : nothing}
  ${
    runs.length > 1
      ? html`<select aria-label="Run" @change=${pick}>
          ${runs.map(({ name }) => html`<option value=${name} ?selected=${name === run}>${name}</option>`)}
        </select>`
      : nothing
  }`;
}

function profileActions(workspace: Workspace, showDialog: TopBar["showDialog"]): TemplateResult {
  const { notes } = workspace.trace.info;
  const repaired = notes.some((note) => note.kind === "repair");
  return html`<button
      class="quiet"
      aria-label="Notes: ${notes.length}"
      @click=${() => showDialog("notes")}
    >
      <span class="row ${repaired ? "warning" : ""}">${icon(repaired ? "alert" : "info")}</span
      ><span class="label">Notes</span>
      <span class="badge ${repaired ? "warning" : ""}">${notes.length}</span>
    </button>
    <button class="quiet" aria-label="Export" title="Export" @click=${() => showDialog("export")}>
      ${icon("download")}<span class="label">Export</span>
    </button>`;
}

function captureButton(
  { phase }: CaptureSession,
  showDialog: TopBar["showDialog"],
): TemplateResult {
  if (phase !== "idle") {
    return html`<button
      class="danger"
      title="Show or stop the capture"
      @click=${() => showDialog("capture")}
    >
      ${icon("record")}Capturing…
    </button>`;
  }
  return html`<button
    class="quiet"
    aria-label="Capture"
    title="Capture"
    @click=${() => showDialog("capture")}
  >
    ${icon("record")}<span class="label">Capture</span>
  </button>`;
}

const TAB_ORDER: readonly Page[] = [
  "timeline",
  "overview",
  "tools",
  "programs",
  "memory",
  "hosts",
  "compare",
  "query",
];

function pagesOf({ trace, page: current }: Workspace): Page[] {
  return TAB_ORDER.filter(
    (page) => page !== "programs" || page === current || trace.info.programs > 0,
  );
}

export function renderTopBar({ loader, workspace, capture, showDialog }: TopBar): TemplateResult {
  return html`<div class="top-bar row">
    <slot name="start"></slot>
    ${
      workspace
        ? html`<nav class="tabs" aria-label="Pages of ${workspace.title}">
            ${pagesOf(workspace).map(
              (page) =>
                html`<button
                  aria-current=${page === workspace.page ? "page" : "false"}
                  @click=${() => workspace.set({ page })}
                >
                  ${PAGE_TITLES[page]}
                </button>`,
            )}
          </nav>`
        : nothing
    }
    <div class="row grow profile">${workspace ? profileName(loader, showDialog) : nothing}</div>
    <div class="row actions">
      ${workspace && !workspace.isPreview ? profileActions(workspace, showDialog) : nothing}
      ${capture ? captureButton(capture, showDialog) : nothing}
      <slot name="actions"></slot>
      ${iconButton("help", "Keys and mouse", () => showDialog("help"))}
    </div>
  </div>`;
}
