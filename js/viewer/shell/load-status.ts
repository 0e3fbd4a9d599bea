/** What a loader shows while it has no profile to show: progress, or what went wrong and what to do. */

import { html, nothing, type TemplateResult } from "lit";
import { errorCode } from "../state/errors.js";
import type { Loader, LoadRequest } from "../state/loader.js";
import { abbreviate, formatBytes } from "../ui/format.js";
import { failureNotice } from "../ui/notices.js";
import { loadsPart, renderPartForm } from "./part-form.js";

const PHASES = { scanning: "Looking through the files", reading: "Reading", indexing: "Indexing" };

function offerPart(loader: Loader, { source, options }: LoadRequest): TemplateResult {
  return html`<div class="stack partial">
    <h3>Load a part of it</h3>
    ${renderPartForm(options, (part) => void loader.load(source, part))}
  </div>`;
}

export function renderLoadStatus(loader: Loader): TemplateResult | null {
  const { loading, failure, current } = loader;
  if (failure) {
    const isTooLarge = errorCode(failure.error) === "out-of-memory";
    const offersPart = isTooLarge || loadsPart(failure.options);
    const actions = html`${offersPart ? offerPart(loader, failure) : nothing}
      <button @click=${() => loader.cancel()}>
        ${current ? `Back to ${abbreviate(current.title, 40)}` : "Open another profile"}
      </button>`;
    // The engine's own advice names flags and options, where the page has a form.
    const cause = isTooLarge
      ? "It does not fit in the memory that this page may use."
      : failure.error;
    return failureNotice(`Could not open ${abbreviate(failure.title, 80)}`, cause, actions);
  }
  if (!loading) return null;
  const { phase = "scanning", loadedBytes = 0, totalBytes = null } = loading.progress ?? {};
  const amount = formatBytes(loadedBytes) + (totalBytes ? ` of ${formatBytes(totalBytes)}` : "");
  return html`<div class="notice delayed">
    <h2 class="prose">Opening ${abbreviate(loading.title, 80)}</h2>
    ${
      phase === "reading" && totalBytes
        ? html`<progress aria-label="Loading" max=${totalBytes} value=${loadedBytes}></progress>`
        : html`<progress aria-label="Loading"></progress>`
    }
    <p class="muted">${PHASES[phase]}${phase === "reading" ? ` ${amount}` : "…"}</p>
    <button @click=${() => loader.cancel()}>Cancel</button>
  </div>`;
}
