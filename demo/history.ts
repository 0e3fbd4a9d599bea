/** Keeps the address bar and the view the same. Another profile or page is a step for Back; moving about is not. */

import type { Source } from "tracelane";
import type { LoadOptions, TraceLaneElement, ViewState } from "tracelane/viewer";
import { formatLink, linkFields, parseLink } from "./link.js";
import { lastingUrl } from "./logdir.js";
import { type RemoteProfile, sourceOf, urlsOf } from "./remote-profile.js";

/** Browsers limit how often a page may rewrite its address. */
const SETTLE_MS = 200;

/** One opening of a profile. A dropped file has no URL, so only this leads back to it. */
interface Visit {
  id: string;
  source: Source;
  options: LoadOptions;
}

/** What the browser keeps with each step of its history. */
interface Entry {
  visit?: string;
  /** The step shows a file that did not open, over the profile that Back returns to. */
  isFailure?: boolean;
}

const currentEntry = (): Entry => (history.state as Entry | null) ?? {};
const placeOf = ({ page, tool }: ViewState): string => `${page} ${tool}`;

/** Without URLs for local files. */
function profileOf({ source, options: { title, run } }: Visit): RemoteProfile {
  const urls = urlsOf(source).map(lastingUrl);
  return urls.length > 0 ? { urls, title, run } : { urls };
}

export class ViewerHistory {
  readonly #viewer: TraceLaneElement;
  readonly #visits = new Map<string, Visit>();
  #visit: Visit | null = null;
  /** The view of the current step. It is in the address, or will be once it has settled. */
  #state: ViewState = {};
  #settling: ReturnType<typeof setTimeout> | undefined;
  /** The visit that the address has sent the viewer to, while it is on its way. */
  #destination: Visit | null = null;

  constructor(viewer: TraceLaneElement) {
    this.#viewer = viewer;
  }

  start(): void {
    const viewer = this.#viewer;
    viewer.addEventListener("load", ({ detail }) => this.#opened(detail.source, detail.options));
    viewer.addEventListener("error", () => this.#failed());
    viewer.addEventListener("close", () => this.#closed());
    viewer.addEventListener("statechange", () => this.#changed());
    addEventListener("popstate", () => void this.#followAddress());
    if (parseLink(linkFields(location)).urls.length > 0) void this.#followAddress();
  }

  #newVisit(source: Source, options: LoadOptions): Visit {
    // The steps of the history outlive a reload, and the visits do not.
    const visit = { id: `${performance.timeOrigin} ${this.#visits.size}`, source, options };
    this.#visits.set(visit.id, visit);
    return visit;
  }

  #write(how: "pushState" | "replaceState", entry: Entry = {}): void {
    this.#forgetUnsettled();
    const visit = this.#visit;
    const address = visit
      ? formatLink({ ...profileOf(visit), state: this.#state })
      : location.pathname;
    history[how]({ ...entry, visit: visit?.id }, "", address);
  }

  #forgetUnsettled(): void {
    clearTimeout(this.#settling);
    this.#settling = undefined;
  }

  /** The step that is left keeps its last view. */
  #addStep(visit: Visit | null, entry?: Entry): void {
    if (this.#settling !== undefined) this.#write("replaceState");
    this.#visit = visit;
    this.#state = this.#viewer.state;
    this.#write(currentEntry().isFailure ? "replaceState" : "pushState", entry);
  }

  #opened(source: Source, options: LoadOptions): void {
    if (this.#destination?.source === source) {
      this.#visit = this.#destination;
      this.#state = this.#viewer.state;
      // The link's own view is still being restored, and its address is right already.
      history.replaceState({ visit: this.#visit.id }, "");
    } else {
      this.#addStep(this.#newVisit(source, options));
    }
    this.#destination = null;
  }

  #failed(): void {
    if (this.#visit && !this.#destination) this.#addStep(this.#visit, { isFailure: true });
  }

  #closed(): void {
    if (this.#destination || !linkFields(location).has("v")) this.#visit = null;
    else if (this.#visit) this.#addStep(null);
  }

  #changed(): void {
    if (this.#destination || !this.#visit) return;
    const { state } = this.#viewer;
    if (placeOf(state) !== placeOf(this.#state)) return this.#addStep(this.#visit);
    this.#state = state;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#write("replaceState"), SETTLE_MS);
  }

  /** The visit that the address names. One that was typed, or is from before a reload, goes by its URLs. */
  #addressedVisit({ urls, title, run }: RemoteProfile): Visit | null {
    const known = this.#visits.get(currentEntry().visit ?? "");
    if (known || urls.length === 0) return known ?? null;
    const open = this.#visit && profileOf(this.#visit);
    const isOpen = open?.urls.join() === urls.join() && open.run === run;
    return isOpen ? this.#visit : this.#newVisit(sourceOf(urls), { title, run });
  }

  async #followAddress(): Promise<void> {
    const viewer = this.#viewer;
    const link = parseLink(linkFields(location));
    const visit = this.#addressedVisit(link);
    const isOpen = visit?.id === this.#visit?.id && viewer.trace !== null && !this.#destination;
    this.#forgetUnsettled();

    if (!visit) {
      this.#visit = this.#destination = null;
      viewer.close();
    } else if (isOpen) {
      // The viewer turns to the page at once, and that is no new step.
      this.#destination = visit;
      const restored = viewer.restore(link.state);
      this.#destination = null;
      this.#state = viewer.state;
      await restored;
    } else {
      // A copy, to tell this load from a later one of the same visit.
      const destination = { ...visit };
      this.#destination = destination;
      await viewer.load(visit.source, { ...visit.options, state: link.state });
      if (this.#destination === destination) this.#destination = null;
    }
  }
}
