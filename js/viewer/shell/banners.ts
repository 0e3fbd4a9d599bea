/** What floats over the foot of the page until it is answered. */

import { html, nothing } from "lit";
import type { CaptureSession } from "../state/capture-session.js";
import { icon, iconButton } from "../ui/icons.js";

export function renderProblem(problem: string | null, dismiss: () => void): unknown {
  if (problem === null) return nothing;
  return html`<div class="banner row" role="alert">
    <span class="row danger">${icon("alert")}</span><span class="prose grow">${problem}</span>
    ${iconButton("close", "Dismiss", dismiss)}
  </div>`;
}

export function renderCaptureOffer(capture: CaptureSession): unknown {
  if (!capture.ready) return nothing;
  return html`<div class="banner row" role="status">
    <span class="row success">${icon("check")}</span>
    <span class="prose grow"
      >The capture ${capture.ready.run} is saved. Open it in place of this profile?</span
    >
    <button @click=${() => capture.dismissReady()}>Not now</button>
    <button class="primary" @click=${() => capture.openReady()}>Open the capture</button>
  </div>`;
}
