import { css, html, nothing, type TemplateResult } from "lit";
import { describeMissingData } from "../../capture/remote-capture.js";
import type { CaptureStatus, HostPhase, HostStatus } from "../../capture/types.js";
import type { ViewerContext } from "../common/viewer-context.js";

import type { CaptureSession } from "../state/capture-session.js";
import type { Observable } from "../state/observable.js";
import { define, submitted } from "../ui/component.js";
import { formatBytes, formatCount } from "../ui/format.js";
import { readCaptureFields, renderCaptureFields } from "./capture-form.js";

import { DialogComponent } from "./dialog.js";

const PHASE_TITLES: Record<HostPhase, string> = {
  waiting: "Waiting",
  recording: "Recording",
  collecting: "Collecting",
  saved: "Saved",
  failed: "Failed",
};

const PHASE_TONES: Partial<Record<HostPhase, string>> = { saved: "success", failed: "danger" };

const styles = css`
  tracelane-capture-dialog {
    & .addresses {
      flex: 3;
    }
    & .switches {
      display: grid;
      grid-template-columns: 1fr 1fr;
      gap: 8px;
    }
    & .outcomes {
      border: 1px solid var(--border);
      border-radius: 8px;
    }
    & .outcomes li {
      gap: 6px;
      padding: 10px 12px;
    }
    & .outcomes li + li {
      border-top: 1px solid var(--border);
    }
  }
`;

function renderHost(host: HostStatus, capture: CaptureStatus): TemplateResult {
  const { target, phase, attempt, elapsedMs, bytes } = host;
  const seconds = (ms: number): string => (ms / 1000).toFixed(1);
  const facts = [
    phase === "recording" &&
      `${seconds(elapsedMs)}${capture.continuous ? "" : ` of ${seconds(capture.durationMs)}`} s`,
    capture.snapshots > 0 && `${formatCount(capture.snapshots, "snapshot")} saved`,
    bytes > 0 && formatBytes(bytes),
    attempt > 1 && `attempt ${attempt} of ${capture.attempts}`,
  ].filter(Boolean);
  const tone = PHASE_TONES[phase] ?? "";
  const trouble = describeMissingData(host);
  const bar =
    phase === "recording" && !capture.continuous
      ? html`<progress
          aria-label=${target}
          max=${capture.durationMs}
          value=${elapsedMs}
        ></progress>`
      : html`<progress aria-label=${target}></progress>`;
  return html`<li class="stack">
    <div class="row">
      <b class="clip grow">${target}</b><span class="muted">${facts.join(" · ")}</span>
      <span class=${tone} role="status">${PHASE_TITLES[phase]}</span>
    </div>
    ${tone === "" && capture.state === "running" ? bar : nothing}
    ${trouble === null ? nothing : html`<p class="prose">${trouble}</p>`}
  </li>`;
}

function renderOutcomes(status: CaptureStatus | null): unknown {
  if (!status) return nothing;
  return html`<ul class="outcomes" aria-label="Hosts">
    ${status.hosts.map((host) => renderHost(host, status))}
  </ul>`;
}

/** Records a profile from running jobs, and opens it. */
class CaptureDialog extends DialogComponent {
  static override sheets = [...DialogComponent.sheets, styles];

  get #session(): CaptureSession {
    return this.context.capture;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#session.dismissOutcome();
  }

  protected override observed(): readonly Observable[] {
    return [this.#session];
  }

  protected override render(): TemplateResult {
    const { phase, failure } = this.#session;
    const problem =
      failure === "" ? nothing : html`<p class="danger prose" role="alert">${failure}</p>`;
    return this.renderDialog(
      "Capture a profile",
      phase === "idle" ? this.#renderForm(problem) : this.#renderProgress(problem),
    );
  }

  #renderForm(problem: unknown): TemplateResult {
    const { options, status, hasTrouble } = this.#session;
    return html`<form class="stack" @submit=${(event: SubmitEvent) => this.#record(event)}>
      ${renderCaptureFields(options)} ${hasTrouble ? renderOutcomes(status) : nothing} ${problem}
      <div class="row buttons">
        <button type="button" @click=${() => this.close()}>Close</button>
        <button class="primary">Start</button>
      </div>
    </form>`;
  }

  #renderProgress(problem: unknown): TemplateResult {
    const session = this.#session;
    const { phase, status, isOffline } = session;
    if (phase === "starting") {
      const label =
        "Starting. Where no proxy was built for this machine, that takes a few minutes once.";
      return html`<div class="stack">
        <p class="muted" role="status">${label}</p>
        <progress aria-label=${label}></progress>
      </div>`;
    }
    return html`<div class="stack">
      ${renderOutcomes(status)} ${problem}
      ${isOffline ? html`<p class="warning" role="status">The server does not answer. Trying again…</p>` : nothing}
      <div class="row buttons">
        <button @click=${() => session.discard()}>Discard</button>
        ${status?.continuous ? html`<button ?disabled=${status.stopRequested} @click=${() => session.snapshot()}>Save a snapshot</button>` : nothing}
        <button class="primary" ?disabled=${status?.stopRequested} @click=${() => session.stop()}>
          Stop and open
        </button>
      </div>
    </div>`;
  }

  #record(event: SubmitEvent): void {
    const options = readCaptureFields(submitted(event));
    void this.#session.record(this.context.settings.captureUrl ?? "", options);
  }
}

define("tracelane-capture-dialog", CaptureDialog);

export function render(context: ViewerContext): TemplateResult {
  return html`<tracelane-capture-dialog .context=${context}></tracelane-capture-dialog>`;
}
