/** The page: `<trace-lane>`, and the ways of getting a profile into it. It uses only the package's public API. */

import "tracelane/viewer";
import type { TraceLaneElement } from "tracelane/viewer";
import { byId, preferences } from "./dom.js";
import { acceptHandOver } from "./hand-over.js";
import { syncWithHistory } from "./history.js";
import { linkFields } from "./link.js";
import { acceptLocalFiles } from "./local-files.js";
import { followCatalog } from "./logdir.js";
import { showSamples } from "./samples.js";

function offerThemes(viewer: TraceLaneElement): void {
  const apply = (theme: string | null): void => {
    if (theme === "light" || theme === "dark")
      document.documentElement.dataset.theme = viewer.theme = theme;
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

const viewer = byId<TraceLaneElement>("viewer");
const catalogUrl = document.querySelector<HTMLMetaElement>("meta[name=tracelane-catalog]")?.content;

document.body.classList.toggle("embedded", linkFields(location).get("mode") === "embedded");
byId("home").addEventListener("click", () => viewer.close());
// The viewer is the whole page, so the keys are its own. A framed page must not take them from its host.
if (window.parent === window) {
  viewer.addEventListener("load", () => viewer.focus());
  viewer.focus();
}
offerThemes(viewer);
showSamples(viewer);
acceptLocalFiles(viewer);
acceptHandOver(viewer);
syncWithHistory(viewer);
if (catalogUrl) void followCatalog(viewer, catalogUrl);
