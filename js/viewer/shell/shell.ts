import { html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { Loader } from "../state/loader.js";
import type { Observable } from "../state/observable.js";
import type { Page } from "../state/public-types.js";
import type { Settings } from "../state/settings.js";
import type { Workspace } from "../state/workspace.js";
import { type Command, isForControl, keyName } from "../timeline/commands.js";
import "../timeline/timeline-page.js";
import type { TimelinePage } from "../timeline/timeline-page.js";
import { baseStyles } from "../ui/base-styles.js";
import { Component, define } from "../ui/component.js";
import { icon, iconButton } from "../ui/icons.js";
import { busyNotice, emptyNotice, failureNotice } from "../ui/notices.js";
import { type Theme, themeFor, themeProperties } from "../ui/theme.js";
import { renderLoadStatus } from "./load-status.js";
import { shellStyles } from "./shell-styles.js";
import { type DialogName, PAGE_TITLES, renderTopBar } from "./top-bar.js";

/** All that a page or a dialog may need. */
export interface ShellContext {
  loader: Loader;
  compared: Loader;
  settings: Settings;
  theme: Theme;
  runCommand: (command: Command) => void;
  showDialog: (name: DialogName) => void;
  /** With a name, closes only that dialog. */
  closeDialog: (name?: DialogName) => void;
}

/** A page or a dialog. Each is fetched when it is first shown, to keep the first load small. */
interface Part {
  render(context: ShellContext, workspace: Workspace | null): unknown;
}

const PARTS: Record<Exclude<Page, "timeline"> | DialogName, () => Promise<Part>> = {
  overview: () => import("../pages/overview-page.js"),
  tools: () => import("../pages/tools-page.js"),
  hosts: () => import("../pages/hosts-page.js"),
  compare: () => import("../pages/compare-page.js"),
  notes: () => import("../dialogs/notes-dialog.js"),
  part: () => import("../dialogs/part-dialog.js"),
  export: () => import("../dialogs/export-dialog.js"),
  capture: () => import("../dialogs/capture-dialog.js"),
  help: () => import("../dialogs/help-dialog.js"),
  palette: () => import("../dialogs/palette-dialog.js"),
};

/** The top bar, the page below it, and the dialog over it. */
export class Shell extends Component {
  static override sheets = [baseStyles, shellStyles];
  loader!: Loader;
  compared!: Loader;
  settings!: Settings;
  @state() private dialog: DialogName | undefined;

  readonly #parts = new Map<keyof typeof PARTS, Part | null>();

  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.#handleKey(event));
    this.addEventListener("focuslost", () => void this.takeFocus());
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
    return [this.loader, this.settings, this.loader.workspace];
  }

  protected override render(): TemplateResult {
    const { loader, settings } = this;
    const workspace = this.#workspace;
    const showDialog = (name: DialogName): void => void (this.dialog = name);
    const status = renderLoadStatus(loader);
    const welcome = html`<slot
      >${emptyNotice("No profile is open", "Open an .xplane.pb, a .trace or a Chrome trace JSON file.")}</slot
    >`;
    return html`<div class="root" tabindex="-1" .style=${themeProperties(settings.dark)}>
      ${renderTopBar({ loader, workspace, canCapture: settings.captureUrl !== null, showDialog })}
      ${workspace ? nothing : html`<div class="page">${status ?? welcome}</div>`}
      ${loader.workspace ? keyed(loader.workspace, this.#renderPages(loader.workspace, workspace !== null)) : nothing}
      ${this.dialog ? this.#renderPart(this.dialog, nothing) : nothing}
    </div>`;
  }

  /** The workspace that is on screen. */
  get #workspace(): Workspace | null {
    return (this.loader.loading ?? this.loader.failure) ? null : this.loader.workspace;
  }

  get #timelinePage(): TimelinePage | null {
    return this.querySelector(".root > tracelane-timeline-page");
  }

  /** The timeline is only hidden, so that it comes back as it was left. */
  #renderPages(workspace: Workspace, shown: boolean): TemplateResult {
    const { page, problem } = workspace;
    return html`<tracelane-timeline-page
        ?hidden=${!shown || page !== "timeline"}
        .workspace=${workspace}
        .theme=${themeFor(this.settings.dark)}
      ></tracelane-timeline-page>
      ${shown && page !== "timeline" ? html`<div class="page">${this.#renderPart(page, busyNotice(`Opening ${PAGE_TITLES[page]}`))}</div>` : nothing}
      ${
        shown && problem !== null
          ? html`<div class="problem row" role="alert">
              <span class="row danger">${icon("alert")}</span
              ><span class="prose grow">${problem}</span>
              ${iconButton("close", "Dismiss", () => workspace.set({ problem: null }))}
            </div>`
          : nothing
      }`;
  }

  #renderPart(name: keyof typeof PARTS, meanwhile: unknown): unknown {
    if (!this.#parts.has(name)) {
      this.#parts.set(name, null);
      const failed = (error: unknown): Part => ({
        render: () =>
          failureNotice("A part of the viewer could not be fetched. Reload the page.", error),
      });
      void PARTS[name]()
        .catch(failed)
        .then((part) => {
          this.#parts.set(name, part);
          this.requestUpdate();
        });
    }
    const { loader, compared, settings } = this;
    const context: ShellContext = {
      loader,
      compared,
      settings,
      theme: themeFor(settings.dark),
      runCommand: (command) => this.#timelinePage?.runCommand(command),
      showDialog: (dialog) => (this.dialog = dialog),
      closeDialog: (dialog = this.dialog) => {
        if (dialog === this.dialog) this.dialog = undefined;
      },
    };
    return this.#parts.get(name)?.render(context, this.#workspace) ?? meanwhile;
  }

  #handleKey(event: KeyboardEvent): void {
    if (isForControl(event)) return;
    const name = keyName(event);
    if (name === "?" || (name === "Ctrl+Shift+P" && this.#workspace)) {
      this.dialog = name === "?" ? "help" : "palette";
      event.preventDefault();
    } else if (this.#workspace?.page === "timeline") {
      this.#timelinePage?.handleKey(event);
    }
  }
}

define("tracelane-shell", Shell);
