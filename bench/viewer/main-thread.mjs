/** Reads what a page's main thread did from a Chromium trace. Times are milliseconds. */

export const TRACE_CATEGORIES = ["devtools.timeline", "disabled-by-default-devtools.timeline"];

/** Script, and the style and layout that it causes. Rasterising the canvas is the browser's work. */
const OWN_WORK = new Set(["FunctionCall", "RunMicrotasks", "UpdateLayoutTree", "Layout"]);

/** @typedef {{name: string, ph: string, pid: number, tid: number, ts: number, dur: number, tdur?: number}} Slice */

/** @param {string} traceJson */
function mainThreadSlices(traceJson) {
  /** @type {{traceEvents: Slice[]}} */
  const { traceEvents } = JSON.parse(traceJson);
  const { pid, tid } = traceEvents.find((event) => event.name === "FireAnimationFrame") ?? {};
  return traceEvents
    .filter((event) => event.pid === pid && event.tid === tid && event.ph === "X" && event.dur > 0)
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
}

/** @type {(total: {wallMs: number, cpuMs: number}, slice: Slice) => void} */
function add(total, slice) {
  total.wallMs += slice.dur / 1000;
  total.cpuMs += (slice.tdur ?? slice.dur) / 1000;
}

/** @param {string} traceJson */
export function tasks(traceJson) {
  return mainThreadSlices(traceJson)
    .filter((slice) => slice.name === "RunTask")
    .map(({ dur, tdur = dur }) => ({ wallMs: dur / 1000, cpuMs: tdur / 1000 }));
}

/**
 * For each frame, the page's own work and all the thread's work since the frame before.
 * @param {string} traceJson
 */
export function frames(traceJson) {
  const empty = () => ({ own: { wallMs: 0, cpuMs: 0 }, all: { wallMs: 0, cpuMs: 0 }, drew: false });
  let frame = empty();
  const all = [frame];
  let countedUntil = 0;
  for (const slice of mainThreadSlices(traceJson)) {
    if (slice.name === "RunTask" && frame.drew) all.push((frame = empty()));
    if (slice.name === "RunTask") add(frame.all, slice);
    if (slice.name === "FireAnimationFrame") frame.drew = true;
    if (OWN_WORK.has(slice.name) && slice.ts >= countedUntil) {
      add(frame.own, slice);
      countedUntil = slice.ts + slice.dur;
    }
  }
  return all.filter(({ drew }) => drew);
}
