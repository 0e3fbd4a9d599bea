/** The view as the fragment of a URL. Links are a promise: a new format takes a new version, and old ones still open. */

import { PAGES, type ViewState } from "tracelane/viewer";
import type { RemoteProfile } from "./remote-profile.js";

const VERSION = "1";

export interface Link extends RemoteProfile {
  state: ViewState;
}

export function formatLink({ urls, title, run, state }: Link): string {
  const { page, tool, host, search, range, selectedEvent, selectedRange, pins } = state;
  const fields = {
    v: VERSION,
    url: urls,
    title,
    run,
    page,
    tool,
    host,
    range: range && `${range.startMs}_${range.endMs}`,
    event: selectedEvent && `${selectedEvent.timeMs}_${selectedEvent.row}_${selectedEvent.track}`,
    select: selectedRange && `${selectedRange.startMs}_${selectedRange.endMs}`,
    track: selectedRange?.tracks,
    pin: pins,
    search,
  };
  const pairs = Object.entries(fields).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, value]),
  );
  return `#${new URLSearchParams(pairs).toString().replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

function parseRange(text = ""): ViewState["range"] {
  const [startMs = NaN, endMs = NaN] = text.split("_").map(Number.parseFloat);
  return Number.isFinite(startMs + endMs) && startMs <= endMs ? { startMs, endMs } : undefined;
}

function parseEvent(text = ""): ViewState["selectedEvent"] {
  const [, time, row, track] = /^([^_]+)_(\d{1,9})_(.*)$/s.exec(text) ?? [];
  return track !== undefined && Number.isFinite(Number(time))
    ? { timeMs: Number(time), row: Number(row), track }
    : undefined;
}

/** The fields of a fragment, or of a query. It also reads Perfetto's `#!/?url=` and speedscope's `#profileURL=`. */
export function linkFields({ hash, search }: { hash: string; search: string }): URLSearchParams {
  return new URLSearchParams(hash.replace(/^#(!\/[^?]*\??)?/, "") || search);
}

/** A field that makes no sense is ignored. Of a later version's link, only the profile is trusted. */
export function parseLink(fields: URLSearchParams): Link {
  const field = (name: string): string | undefined => fields.get(name) ?? undefined;
  const profile = {
    urls: [...fields.getAll("url"), ...fields.getAll("profileURL")],
    title: field("title"),
    run: field("run"),
  };
  if ((field("v") ?? VERSION) !== VERSION) return { ...profile, state: {} };
  const selected = parseRange(field("select"));
  const state = {
    page: PAGES.find((page) => page === field("page")),
    tool: field("tool"),
    host: field("host"),
    range: parseRange(field("range")),
    selectedEvent: parseEvent(field("event")),
    selectedRange: selected && {
      ...selected,
      tracks: fields.has("track") ? fields.getAll("track") : undefined,
    },
    pins: fields.getAll("pin"),
    search: field("search"),
  };
  return { ...profile, state };
}
