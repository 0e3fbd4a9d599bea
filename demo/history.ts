/** Keeps the address bar and the view the same. Another profile or page is a step for Back; moving about is not. */

import type { TraceLaneElement } from "tracelane/viewer";
import { formatLink, type Link, linkFields, parseLink } from "./link.js";
import { openRemote, type RemoteProfile } from "./remote-profile.js";

/** Browsers limit how often a page may rewrite its address. */
const SETTLE_MS = 200;

const profileKey = ({ urls, run }: RemoteProfile): string => JSON.stringify([urls, run]);
const placeKey = (link: Link): string =>
  JSON.stringify([profileKey(link), link.state.page, link.state.tool]);

export function syncWithHistory(viewer: TraceLaneElement): void {
  /** Without URLs for local files. */
  let profile: RemoteProfile = { urls: [] };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const addressed = (): Link => parseLink(linkFields(location));

  const write = (): void => {
    clearTimeout(timer);
    const link = { ...profile, state: viewer.state };
    const address = viewer.trace ? formatLink(link) : location.pathname;
    const isNewPlace =
      placeKey(link) !== placeKey(addressed()) ||
      (viewer.trace === null) !== (linkFields(location).size === 0);
    history[isNewPlace ? "pushState" : "replaceState"](null, "", address);
  };

  const read = (): void => {
    clearTimeout(timer);
    const link = addressed();
    if (viewer.trace && linkFields(location).has("v") && profileKey(link) === profileKey(profile))
      void viewer.restore(link.state);
    else if (link.urls.length > 0) openRemote(viewer, link, link.state);
    else viewer.close();
  };

  viewer.addEventListener("load", ({ detail: { source, options, title } }) => {
    const sources = [source].flat();
    const urls = sources.filter((each) => typeof each === "string");
    profile =
      urls.length === sources.length
        ? { urls, title: options.title, run: options.run }
        : { urls: [] };
    document.title = `${title} – Tracelane`;
    // A link's own view is still being restored, and its address is right already.
    if (!options.state) write();
  });
  viewer.addEventListener("close", () => {
    profile = { urls: [] };
    document.title = "Tracelane";
    if (linkFields(location).has("v")) write();
  });
  viewer.addEventListener("statechange", () => {
    clearTimeout(timer);
    if (placeKey({ ...profile, state: viewer.state }) === placeKey(addressed()))
      timer = setTimeout(write, SETTLE_MS);
    else write();
  });
  addEventListener("popstate", read);
  if (addressed().urls.length > 0) read();
}
