import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { renderLoadStatus, SERVER_GONE } from "../common/load-status.js";
import { PAGE_TITLES } from "../common/page-titles.js";
import type { DialogName, ViewerContext } from "../common/viewer-context.js";
import { CaptureSession } from "../state/capture-session.js";
import type { Loader } from "../state/loader.js";
import type { Observable } from "../state/observable.js";
import type { Page } from "../state/public-types.js";
import type { Settings } from "../state/settings.js";
import { askedWhatIf } from "../state/what-if.js";
import type { Workspace } from "../state/workspace.js";
import { isForControl, keyName } from "../timeline/commands.js";
import "../timeline/timeline-page.js";
import type { TimelinePage } from "../timeline/timeline-page.js";
import { baseStyles } from "../ui/base-styles.js";
import { Component, define } from "../ui/component.js";

import { busyNotice, emptyNotice, failureNotice } from "../ui/notices.js";
import { themeFor, themeProperties } from "../ui/theme.js";
import { renderCaptureOffer, renderProblem } from "./banners.js";
import { renderPreviewBanner } from "./preview-banner.js";
import { shellStyles } from "./shell-styles.js";
import { renderTopBar } from "./top-bar.js";

/** A page or a dialog. Each is fetched when it is first shown, to keep the first load small. */
interface Part {
  render(context: ViewerContext, workspace: Workspace | null): unknown;
}

type PartName = Exclude<Page, "timeline"> | DialogName | "what-if";

const PARTS: Record<PartName, () => Promise<Part>> = {
  overview: () => import("../pages/overview-page.js"),
  tools: () => import("../pages/tools-page.js"),
  hosts: () => import("../pages/hosts-page.js"),
  compare: () => import("../pages/compare-page.js"),
  query: () => import("../pages/query-page.js"),
  programs: () => import("../pages/programs-page.js"),
  memory: () => import("../pages/memory-page.js"),
  notes: () => import("../dialogs/notes-dialog.js"),
  part: () => import("../dialogs/part-dialog.js"),
  export: () => import("../dialogs/export-dialog.js"),
  capture: () => import("../dialogs/capture-dialog.js"),
  help: () => import("../dialogs/help-dialog.js"),
  "what-if": () => import("../dialogs/what-if-dialog.js"),
  palette: () => import("../dialogs/palette-dialog.js"),
};

/** The top bar, the page below it, and the dialog over it. */
export class Shell extends Component {
  static override sheets = [baseStyles, shellStyles];
  @state() private dialog: DialogName | undefined;
  /** The last dialog could not be fetched. */
  @state() private lacksDialog = false;

  readonly #parts = new Map<PartName, Part | "fetching" | "failed">();
  readonly #capture: CaptureSession;
  #capturePhase: CaptureSession["phase"] = "idle";
  #resumedCaptureUrl: string | null = null;

  constructor(
    private readonly loader: Loader,
    private readonly compared: Loader,
    private readonly settings: Settings,
  ) {
    super();
    this.#capture = new CaptureSession(loader);
    this.addEventListener("keydown", (event) => this.#handleKey(event));
    this.addEventListener("focuslost", () => void this.takeFocus());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#capture.detach();
    this.#resumedCaptureUrl = null;
  }

  async takeFocus(): Promise<void> {
    await this.updateComplete;
    await this.#timelinePage?.updateComplete;
    const page = this.#workspace?.page === "timeline" ? this.#timelinePage : null;
    const target =
      this.querySelector<HTMLElement>(".dialog-body") ??
      page ??
      this.querySelector<HTMLElement>(".root");
    target?.focus({ preventScroll: true });
  }

  protected override observed(): readonly (Observable | null)[] {
    return [this.loader, this.settings, this.#capture, this.loader.workspace, this.loader.shown];
  }

  protected override willUpdate(): void {
    const { captureUrl } = this.settings;
    if (captureUrl !== null && captureUrl !== this.#resumedCaptureUrl && this.isConnected) {
      this.#resumedCaptureUrl = captureUrl;
      void this.#capture.resume(captureUrl);
    }
    const { phase, hasTrouble } = this.#capture;
    if (phase === "idle" && this.#capturePhase !== "idle") {
      if (hasTrouble) this.dialog = "capture";
      else if (this.dialog === "capture") this.dialog = undefined;
    }
    this.#capturePhase = phase;
  }

  protected override render(): TemplateResult {
    const { loader, settings } = this;
    const workspace = this.#workspace;
    const capture = settings.captureUrl === null ? null : this.#capture;
    const showDialog = (name: DialogName): void => this.#showDialog(name);
    const status = renderLoadStatus(loader);
    const mounted = workspace ?? loader.workspace;
    const welcome = html`<slot
      >${emptyNotice("No profile is open", "Open an .xplane.pb, a .trace or a Chrome trace JSON file.")}</slot
    >`;
    return html`<div class="root" tabindex="-1" .style=${themeProperties(settings.dark)}>
      ${renderTopBar({ loader, workspace, capture, showDialog })}
      ${workspace ? nothing : html`<div class="page">${status ?? welcome}</div>`}
      ${workspace?.isPreview ? renderPreviewBanner(loader, workspace) : nothing}
      ${mounted ? keyed(mounted, this.#renderPages(mounted, workspace !== null)) : nothing}
      <div class="banners stack">
        ${renderProblem(workspace?.problem ?? null, () => workspace?.set({ problem: null }))}
        ${renderProblem(this.lacksDialog ? SERVER_GONE : null, () => (this.lacksDialog = false))}
        ${renderCaptureOffer(this.#capture)}
      </div>
      ${workspace && askedWhatIf(workspace) ? this.#renderPart("what-if", nothing) : nothing}
      ${this.dialog ? this.#renderPart(this.dialog, nothing) : nothing}
    </div>`;
  }

  /** The workspace that is on screen. */
  get #workspace(): Workspace | null {
    return this.loader.shown;
  }

  get #timelinePage(): TimelinePage | null {
    return this.querySelector(".root > tracelane-timeline-page");
  }

  /** The timeline is only hidden, so that it comes back as it was left. */
  #renderPages(workspace: Workspace, shown: boolean): TemplateResult {
    const { page } = workspace;
    return html`<tracelane-timeline-page
        ?hidden=${!shown || page !== "timeline"}
        .workspace=${workspace}
        .theme=${themeFor(this.settings.dark)}
      ></tracelane-timeline-page>
      ${shown && page !== "timeline" ? html`<div class="page">${this.#renderPage(workspace, page)}</div>` : nothing} `;
  }

  #renderPage({ isPreview }: Workspace, page: Exclude<Page, "timeline">): unknown {
    const title = PAGE_TITLES[page];
    if (!isPreview) return this.#renderPart(page, busyNotice(`Opening ${title}`));
    const advice = "It opens by itself once all hosts have loaded. The timeline works meanwhile.";
    return emptyNotice(`${title} waits for the whole run`, advice);
  }

  #showDialog(name: DialogName): void {
    this.lacksDialog = false;
    this.dialog = name;
  }

  async #fetchPart(name: PartName): Promise<void> {
    this.#parts.set(name, "fetching");
    const part = await PARTS[name]().catch(() => "failed" as const);
    this.#parts.set(name, part);
    if (part === "failed" && name === this.dialog) {
      this.#parts.delete(name);
      this.dialog = undefined;
      this.lacksDialog = true;
    }
    this.requestUpdate();
  }

  #renderPart(name: PartName, meanwhile: unknown): unknown {
    const part = this.#parts.get(name);
    if (!part) void this.#fetchPart(name);
    if (!part || part === "fetching") return meanwhile;
    if (part === "failed") {
      const retry = html`<button @click=${() => void this.#fetchPart(name)}>Try again</button>`;
      return failureNotice("This page did not open", `${SERVER_GONE} If it does, reload.`, retry);
    }
    const { loader, compared, settings } = this;
    const context: ViewerContext = {
      loader,
      compared,
      capture: this.#capture,
      settings,
      theme: themeFor(settings.dark),
      runCommand: (command) => this.#timelinePage?.runCommand(command),
      closeDialog: () => (this.dialog = undefined),
    };
    return part.render(context, this.#workspace);
  }

  #handleKey(event: KeyboardEvent): void {
    if (isForControl(event)) return;
    const name = keyName(event);
    if (name === "?" || (name === "Ctrl+Shift+P" && this.#workspace)) {
      this.#showDialog(name === "?" ? "help" : "palette");
      event.preventDefault();
    } else if (this.#workspace?.page === "timeline") {
      this.#timelinePage?.handleKey(event);
    }
  }
}

define("tracelane-shell", Shell);
