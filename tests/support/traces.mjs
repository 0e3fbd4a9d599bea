/** Small traces written in place, and whole traces read back. It runs in a page too. */

/** A complete event, with times in microseconds. */
export function slice(name, ts, dur, more = {}) {
  return { ph: "X", name, pid: 1, tid: 1, ts, dur, ...more };
}

export function chromeTrace(traceEvents, header = {}) {
  return new TextEncoder().encode(JSON.stringify({ ...header, traceEvents }));
}

/** `count` slices of 5 µs, one every 10 µs, each with its index as an argument. */
export function regularTrace(count) {
  const event = (_, i) => slice(`op ${i % 50}`, 10 * i, 5, { args: { i } });
  return chromeTrace(Array.from({ length: count }, event));
}

export async function bytesOf(stream) {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The details of every event of the file's own tracks. Ids are dense, and start with those. */
export function allEvents(trace) {
  const count = trace.info.tracks.reduce((sum, track) => sum + track.events, 0);
  return Promise.all(Array.from({ length: count }, (_, id) => trace.event(id)));
}
