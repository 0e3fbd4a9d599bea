import type { Source } from "tracelane";
import type { NamedProfile, TraceLaneElement } from "tracelane/viewer";

/** A profile that has URLs, so that a link can name it. */
export interface RemoteProfile {
  /** One per host. A relative one counts from the page. */
  urls: readonly string[];
  title?: string;
  /** Which run of an archive. */
  run?: string;
}

const LOGDIR_FILES = "api/files/";

/** Unlike `decodeURIComponent`, this does not throw on a link that was cut or mistyped. */
function unescapePath(path: string): string {
  return new URLSearchParams(`path=${path}`).get("path") ?? path;
}

/** Files from several folders of the logdir go with their paths, since a folder's name may say its rank. */
export function sourceOf(urls: readonly string[]): Source {
  const folders = new Set(urls.map((url) => url.slice(0, url.lastIndexOf("/"))));
  if (folders.size < 2 || !urls.every((url) => url.startsWith(LOGDIR_FILES))) return urls;
  return urls.map((data) => ({ path: unescapePath(data.slice(LOGDIR_FILES.length)), data }));
}

/** Empty unless every part of the source has one. */
export function urlsOf(source: Source): string[] {
  const parts = [source]
    .flat()
    .map((part) => (typeof part === "object" && "data" in part ? part.data : part));
  return parts.every((part) => typeof part === "string") ? parts : [];
}

export function openRemote(viewer: TraceLaneElement, { urls, title, run }: RemoteProfile): void {
  void viewer.load(sourceOf(urls), { title, run });
}

export function offerForComparison(
  viewer: TraceLaneElement,
  profiles: readonly (RemoteProfile & { title: string })[],
): void {
  viewer.profiles = profiles.map(({ title, urls }): NamedProfile => ({
    title,
    source: sourceOf(urls),
  }));
}
