/** The page: `<trace-lane>`, and the ways of getting a profile into it. It uses only the package's public API. */

import { FORMATS } from "tracelane";
import "tracelane/viewer";
import type { TraceLaneElement } from "tracelane/viewer";
import { offerToClearCache } from "./cache.js";
import { byId, preferences } from "./dom.js";
import { acceptHandOver } from "./hand-over.js";
import { ViewerHistory } from "./history.js";
import { linkFields } from "./link.js";
import { acceptLocalFiles } from "./local-files.js";
import { followCatalog } from "./logdir.js";
import { showSamples } from "./samples.js";

function offerThemes(viewer: TraceLaneElement): void {
  const apply = (theme: string | null): void => {
    if (theme !== "light" && theme !== "dark") return;
    viewer.theme = theme;
    document.documentElement.dataset.theme = theme;
  };
  apply(preferences.get("theme"));
  byId("theme").addEventListener("click", () => {
    const dark =
      viewer.theme === "auto"
        ? matchMedia("(prefers-color-scheme: dark)").matches
        : viewer.theme === "dark";
    apply(dark ? "light" : "dark");
    preferences.set("theme", viewer.theme);
  });
}

function listFormats(): void {
  const titles = FORMATS.toReversed().map(({ title, suffixes }) =>
    `${title} (${suffixes[0]})`.replaceAll(" ", "\u00a0"),
  );
  byId("formats").textContent = titles.join(" · ");
}

const viewer = byId<TraceLaneElement>("viewer");
const [catalogUrl, engineUrl] = ["catalog", "engine"].map(
  (name) => document.querySelector<HTMLMetaElement>(`meta[name=tracelane-${name}]`)?.content,
);
if (engineUrl) viewer.setAttribute("engine-url", engineUrl);

document.body.classList.toggle("embedded", linkFields(location).get("mode") === "embedded");
byId("home").addEventListener("click", () => viewer.close());
// The viewer is the whole page, so the keys are its own. A framed page must not take them from its host.
if (window.parent === window) {
  viewer.addEventListener("load", () => viewer.focus());
  viewer.focus();
}
viewer.addEventListener("load", ({ detail }) => (document.title = `${detail.title} – Tracelane`));
viewer.addEventListener("close", () => (document.title = "Tracelane"));
offerThemes(viewer);
listFormats();
offerToClearCache(viewer);
showSamples(viewer);
acceptLocalFiles(viewer);
acceptHandOver(viewer);
new ViewerHistory(viewer).start();
if (catalogUrl) void followCatalog(viewer, catalogUrl);
