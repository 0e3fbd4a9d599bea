/** The view as the fragment of a URL. Links are a promise: a field may be added, but none changes its meaning. */

import { type ClockChange, DRAWER_TABS, type Mark, PAGES, type ViewState } from "tracelane/viewer";
import type { RemoteProfile } from "./remote-profile.js";

const VERSION = "1";

export interface Link extends RemoteProfile {
  state: ViewState;
}

type Range = NonNullable<ViewState["range"]>;

const formatRange = ({ startMs, endMs }: Range): string => `${startMs}_${endMs}`;

function formatClock(change: ClockChange): string {
  if (change.method === "manual") return `manual_${change.offsetMs}_${change.host}`;
  return change.method === "step" ? `step_${change.step}` : change.method;
}

export function formatLink({ urls, title, run, state }: Link): string {
  const { range, selectedEvent, selectedRange, scroll } = state;
  const fields = {
    v: VERSION,
    url: urls,
    title,
    run,
    page: state.page,
    tool: state.tool,
    host: state.host,
    range: range && formatRange(range),
    event: selectedEvent && `${selectedEvent.timeMs}_${selectedEvent.row}_${selectedEvent.track}`,
    id: state.selectedEventId,
    select: selectedRange && formatRange(selectedRange),
    track: selectedRange?.tracks,
    "select-host": state.selectedHost,
    tab: state.drawerTab,
    drawer: state.drawerHidden ? "hidden" : undefined,
    name: state.inspectedName,
    pin: state.pins,
    search: state.search,
    hit: state.hit,
    filter: state.trackFilter,
    toggle: state.toggled,
    unfold: state.unfolded,
    scroll: scroll && `${scroll.offsetPixels}_${scroll.track}`,
    mark: state.marks?.map((mark) => formatRange(mark) + (mark.kept ? "_kept" : "")),
    clock: state.clocks?.map(formatClock),
    ...state.choices,
  };
  const pairs = Object.entries(fields).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  return `#${new URLSearchParams(pairs).toString().replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

function parseCount(text = ""): number | undefined {
  return /^\d{1,10}$/.test(text) ? Number(text) : undefined;
}

function parseRange(text = ""): Range | undefined {
  const [startMs = NaN, endMs = NaN] = text.split("_").map(Number.parseFloat);
  return Number.isFinite(startMs + endMs) && startMs <= endMs ? { startMs, endMs } : undefined;
}

/** `NUMBER_TEXT`. */
function parseNumbered(text = ""): [number, string] | undefined {
  const [, number, rest] = /^([^_]+)_(.*)$/s.exec(text) ?? [];
  return rest !== undefined && Number.isFinite(Number(number)) ? [Number(number), rest] : undefined;
}

function parseEvent(text?: string): ViewState["selectedEvent"] {
  const [timeMs, place] = parseNumbered(text) ?? [];
  const [row, track] = parseNumbered(place) ?? [];
  if (timeMs === undefined || track === undefined || parseCount(String(row)) === undefined)
    return undefined;
  return { timeMs, row: Number(row), track };
}

function parseMark(text: string): Mark[] {
  const range = parseRange(text);
  return range ? [{ ...range, kept: text.endsWith("_kept") }] : [];
}

function parseClock(text: string): ClockChange[] {
  if (text === "wall-clock" || text === "collectives") return [{ method: text }];
  const [, method, rest = ""] = /^(step|manual)_(.*)$/s.exec(text) ?? [];
  if (method === "step") return [{ method, step: rest }];
  const move = parseNumbered(rest);
  return move ? [{ method: "manual", offsetMs: move[0], host: move[1] }] : [];
}

function parseState(fields: URLSearchParams): ViewState {
  const field = (name: string): string | undefined => fields.get(name) ?? undefined;
  const list = (name: string): string[] | undefined =>
    fields.has(name) ? fields.getAll(name) : undefined;
  const page = PAGES.find((each) => each === field("page"));
  const selected = parseRange(field("select"));
  const scroll = parseNumbered(field("scroll"));
  const choices = [...fields].filter(([name]) =>
    (page ? [page] : PAGES).some((each) => name.startsWith(`${each}.`)),
  );
  return {
    page,
    tool: field("tool"),
    host: field("host"),
    range: parseRange(field("range")),
    selectedEvent: parseEvent(field("event")),
    selectedEventId: parseCount(field("id")),
    selectedRange: selected && { ...selected, tracks: list("track") },
    selectedHost: field("select-host"),
    drawerTab: DRAWER_TABS.find((tab) => tab === field("tab")),
    drawerHidden: field("drawer") === "hidden" || undefined,
    inspectedName: field("name"),
    pins: fields.getAll("pin"),
    search: field("search"),
    hit: parseCount(field("hit")),
    trackFilter: field("filter"),
    toggled: list("toggle"),
    unfolded: list("unfold"),
    scroll: scroll && { offsetPixels: scroll[0], track: scroll[1] },
    marks: list("mark")?.flatMap(parseMark),
    clocks: list("clock")?.flatMap(parseClock),
    choices: choices.length > 0 ? Object.fromEntries(choices) : undefined,
  };
}

/** The fields of a fragment, or of a query. It also reads Perfetto's `#!/?url=` and speedscope's `#profileURL=`. */
export function linkFields({ hash, search }: { hash: string; search: string }): URLSearchParams {
  return new URLSearchParams(hash.replace(/^#(!\/[^?]*\??)?/, "") || search);
}

/** A field that makes no sense is ignored. Of a later version's link, only the profile is trusted. */
export function parseLink(fields: URLSearchParams): Link {
  return {
    urls: [...fields.getAll("url"), ...fields.getAll("profileURL")],
    title: fields.get("title") ?? undefined,
    run: fields.get("run") ?? undefined,
    state: (fields.get("v") ?? VERSION) === VERSION ? parseState(fields) : {},
  };
}
