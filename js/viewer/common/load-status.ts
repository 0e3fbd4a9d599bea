/** What a loader shows while it has no profile to show: progress, or what went wrong and what to do. */

import { html, nothing, type TemplateResult } from "lit";
import type { Progress } from "../../engine/api.js";
import { messageOf } from "../../engine/errors.js";
import { errorCode } from "../state/errors.js";
import type { Loader, LoadRequest } from "../state/loader.js";
import { abbreviate, formatBytes } from "../ui/format.js";
import { failureNotice } from "../ui/notices.js";
import { loadsPart, renderPartForm } from "./part-form.js";

export const SERVER_GONE =
  "A part of the viewer could not be fetched. Check that the server of this page still runs and can be reached.";

const PHASES = { scanning: "Looking through the files", reading: "Reading", indexing: "Indexing" };

function offerPart(loader: Loader, { source, options }: LoadRequest): TemplateResult {
  return html`<div class="stack partial">
    <h3>Load a part of it</h3>
    ${renderPartForm(options, (part) => void loader.load(source, part))}
  </div>`;
}

/** The engine's own advice names options of the API, which are of use only to who embeds the viewer. */
function renderMissingEngine(
  loader: Loader,
  { source, options }: LoadRequest,
  error: unknown,
): TemplateResult {
  return html`<button class="primary" @click=${() => void loader.load(source, options)}>
      Try again
    </button>
    <details>
      <summary>Details</summary>
      <p class="muted prose">${messageOf(error)}</p>
    </details>`;
}

function renderFailure(loader: Loader, failure: NonNullable<Loader["failure"]>): TemplateResult {
  const { error, engineStarted, options } = failure;
  const code = errorCode(error);
  const title = `Could not open ${abbreviate(failure.title, 80)}`;
  const leave = html`<button @click=${() => loader.cancel()}>
    ${loader.current ? `Back to ${abbreviate(loader.current.title, 40)}` : "Open another profile"}
  </button>`;
  if (code === "engine-unavailable" || (code === "worker-crashed" && !engineStarted)) {
    return failureNotice(
      title,
      SERVER_GONE,
      html`${renderMissingEngine(loader, failure, error)}${leave}`,
    );
  }
  const isTooLarge = code === "out-of-memory";
  const part = isTooLarge || loadsPart(options) ? offerPart(loader, failure) : nothing;
  // The engine's own advice names flags and options, where the page has a form.
  const cause = isTooLarge ? "It does not fit in the memory that this page may use." : error;
  return failureNotice(title, cause, html`${part}${leave}`);
}

export function renderProgress(progress: Progress | null): TemplateResult {
  const { phase = "scanning", loadedBytes = 0, totalBytes = null } = progress ?? {};
  const amount = formatBytes(loadedBytes) + (totalBytes ? ` of ${formatBytes(totalBytes)}` : "");
  return html`${
      phase === "reading" && totalBytes
        ? html`<progress aria-label="Loading" max=${totalBytes} value=${loadedBytes}></progress>`
        : html`<progress aria-label="Loading"></progress>`
    }
    <p class="muted">${PHASES[phase]}${phase === "reading" ? ` ${amount}` : "…"}</p>`;
}

export function renderLoadStatus(loader: Loader): TemplateResult | null {
  const { loading, failure } = loader;
  if (failure) return renderFailure(loader, failure);
  if (!loading) return null;
  return html`<div class="notice delayed">
    <h2 class="prose">Opening ${abbreviate(loading.title, 80)}</h2>
    ${renderProgress(loading.progress)}
    <button @click=${() => loader.cancel()}>Cancel</button>
  </div>`;
}
