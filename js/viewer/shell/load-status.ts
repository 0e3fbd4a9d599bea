/** What a loader shows while it has no profile to show: progress, or what went wrong and what to do. */

import { html, nothing, type TemplateResult } from "lit";
import { errorCode } from "../state/errors.js";
import type { Loader, LoadRequest } from "../state/loader.js";
import { submitted } from "../ui/component.js";
import { abbreviate, formatBytes } from "../ui/format.js";
import { failureNotice } from "../ui/notices.js";

const PHASES = { scanning: "Looking through the files", reading: "Reading", indexing: "Indexing" };

function partialLoadForm(loader: Loader, { source, options }: LoadRequest): TemplateResult {
  const onSubmit = (event: SubmitEvent): void => {
    const field = submitted(event);
    const partial = { ...options };
    for (const name of ["startMs", "endMs"] as const)
      partial[name] = field(name) === "" ? undefined : Number(field(name));
    partial.hosts = field("hosts") === "" ? undefined : field("hosts").split(/\s*,\s*/);
    void loader.load(source, partial);
  };
  return html`<form class="stack partial" @submit=${onSubmit}>
    <h3>Load a part of it</h3>
    <div class="row">
      <label class="field"
        >From (ms)<input
          name="startMs"
          type="number"
          min="0"
          step="any"
          placeholder="the start"
          .value=${String(options.startMs ?? "")}
      /></label>
      <label class="field"
        >To (ms)<input
          name="endMs"
          type="number"
          min="0"
          step="any"
          placeholder="the end"
          .value=${String(options.endMs ?? "")}
      /></label>
    </div>
    <label class="field"
      >Hosts, with commas between<input
        name="hosts"
        placeholder="all hosts"
        .value=${options.hosts?.join(", ") ?? ""}
    /></label>
    <button class="primary">Load this part</button>
  </form>`;
}

export function renderLoadStatus(loader: Loader): TemplateResult | null {
  const { loading, failure, current } = loader;
  if (failure) {
    const { startMs, endMs, hosts } = failure.options;
    const offersPart =
      errorCode(failure.error) === "out-of-memory" || (startMs ?? endMs ?? hosts) !== undefined;
    const actions = html`${offersPart ? partialLoadForm(loader, failure) : nothing}
      <button @click=${() => loader.cancel()}>
        ${current ? `Back to ${abbreviate(current.title, 40)}` : "Open another profile"}
      </button>`;
    return failureNotice(`Could not open ${abbreviate(failure.title, 80)}`, failure.error, actions);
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
