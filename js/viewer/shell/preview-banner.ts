/** Says that only the first hosts are on screen, and how far the rest has come. */

import { html, type TemplateResult } from "lit";
import { renderProgress } from "../common/load-status.js";
import type { Loader } from "../state/loader.js";
import type { Workspace } from "../state/workspace.js";
import { abbreviate } from "../ui/format.js";
import { icon } from "../ui/icons.js";

export function renderPreviewBanner(loader: Loader, { trace }: Workspace): TemplateResult {
  const names = abbreviate(trace.info.hosts.map(({ name }) => name).join(", "), 60);
  return html`<div class="preview row">
    ${icon("info")}
    <span class="grow prose" role="status"
      >Showing only <b>${names}</b> while the rest of the run loads.</span
    >
    ${renderProgress(loader.loading?.progress ?? null)}
    <button @click=${() => loader.cancel()}>Cancel</button>
  </div>`;
}
