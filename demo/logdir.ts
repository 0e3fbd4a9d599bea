/** Under `tracelane serve`: lists the logdir's runs and hosts, and keeps the list fresh. */

import { html, nothing, render, type TemplateResult } from "lit";
import type { TraceLaneElement } from "tracelane/viewer";
import { byId } from "./dom.js";
import { offerForComparison, openRemote } from "./remote-profile.js";

const POLL_MS = 3000;

interface CatalogRun {
  name: string;
  modifiedMs: number;
  files: { path: string; host: string; url: string; sizeBytes: number }[];
}

interface Catalog {
  logdir: string | null;
  open: { path: string; url: string }[];
  runs: CatalogRun[];
  emptyReason: string | null;
  captureUrl: string | null;
}

/** The proxy serves a capture only until it ends. The logdir that it was saved in has it for good. */
export function lastingUrl(url: string): string {
  return url.replace(/^api\/capture\/v1\/captures\/[^/]+\/files\//, "api/files/plugins/profile/");
}

function profileOf({ name, files }: CatalogRun, host?: string): { title: string; urls: string[] } {
  const urls = files
    .filter((file) => host === undefined || file.host === host)
    .map((file) => file.url);
  return { title: host === undefined ? name : `${name}, ${host}`, urls };
}

function renderRun(viewer: TraceLaneElement, run: CatalogRun): TemplateResult {
  const hosts = [...new Set(run.files.map((file) => file.host))];
  const megabytes = run.files.reduce((sum, file) => sum + file.sizeBytes, 0) / 1e6;
  const size = megabytes < 1 ? `${Math.ceil(megabytes * 1000)} kB` : `${megabytes.toFixed(1)} MB`;
  const modified = new Date(run.modifiedMs).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return html`<li>
    <button class="quiet run" @click=${() => openRemote(viewer, profileOf(run))}>
      ${run.name}
    </button>
    ${hosts.map((host) => html`<button class="host" title="Open only this host" @click=${() => openRemote(viewer, profileOf(run, host))}>${host}</button>`)}
    <span class="about">${size} · ${modified}</span>
  </li>`;
}

function showCatalog(
  viewer: TraceLaneElement,
  { logdir, runs, emptyReason, captureUrl }: Catalog,
): void {
  if (captureUrl !== null) viewer.setAttribute("capture-url", captureUrl);
  if (runs.length > 0)
    offerForComparison(
      viewer,
      runs.map((run) => profileOf(run)),
    );
  const section = byId("logdir");
  section.hidden = logdir === null;
  render(
    html`<h2>${runs.length === 0 ? "No runs yet" : "Runs"} in ${logdir}</h2>
      ${
        runs.length > 0
          ? html`<ul>
              ${runs.map((run) => renderRun(viewer, run))}
            </ul>`
          : nothing
      }
      ${runs.length === 0 && emptyReason ? html`<pre tabindex="0">${emptyReason}</pre>` : nothing}`,
    section,
  );

  const menu = byId<HTMLSelectElement>("run");
  menu.hidden = runs.length === 0;
  render(
    html`<option value="" hidden>Runs (${runs.length})</option>
      ${runs.map(({ name }) => html`<option value=${name}>${name}</option>`)}`,
    menu,
  );
  menu.onchange = () => {
    const run = runs[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    if (run) openRemote(viewer, profileOf(run));
  };
}

export async function followCatalog(viewer: TraceLaneElement, url: string): Promise<never> {
  let shown: string | undefined;
  for (;;) {
    // A server that is away for a while leaves the list as it was.
    const text = await fetch(url, { cache: "no-store" }).then(
      (response) => (response.ok ? response.text() : shown),
      () => shown,
    );
    if (text !== undefined && text !== shown) {
      const catalog = JSON.parse(text) as Catalog;
      const opensAtOnce = shown === undefined && catalog.open.length > 0 && viewer.source === null;
      if (opensAtOnce) openRemote(viewer, { urls: catalog.open.map((file) => file.url) });
      showCatalog(viewer, catalog);
      shown = text;
    }
    do await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    while (document.hidden);
  }
}
