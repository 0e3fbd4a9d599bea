import type { NamedProfile, TraceLaneElement } from "tracelane/viewer";

/** A profile that has URLs, so that a link can name it. */
export interface RemoteProfile {
  /** One per host. A relative one counts from the page. */
  urls: readonly string[];
  title?: string;
  /** Which run of an archive. */
  run?: string;
}

export function openRemote(viewer: TraceLaneElement, { urls, title, run }: RemoteProfile): void {
  void viewer.load(urls, { title, run });
}

export function offerForComparison(
  viewer: TraceLaneElement,
  profiles: readonly (RemoteProfile & { title: string })[],
): void {
  viewer.profiles = profiles.map(({ title, urls }): NamedProfile => ({ title, source: urls }));
}
