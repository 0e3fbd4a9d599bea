/** A billion events as 64 hosts, which must page. It needs 30 GB free for temporary files. */

import assert from "node:assert/strict";
import { open } from "tracelane";
import { NEEDLE } from "../generate/index.mjs";
import { generated, linkedHosts } from "../harness/inputs.mjs";
import { figure, heading, line, targetLine } from "../harness/report.mjs";
import { percentile, timed } from "../harness/timing.mjs";
import { PIXELS, randomWindows } from "../harness/windows.mjs";

/** @typedef {import("tracelane").Trace} Trace */
/** @typedef {import("../harness/inputs.mjs").Input} Input */

export const POD_HOSTS = 64;
export const HOST_EVENTS = 1e9 / POD_HOSTS;
const VIEWS = 500;

/** @param {Input} input */
async function load({ path, events = NaN }) {
  const { wallMs, value: trace } = await timed(() => open(path));
  assert.equal(trace.info.events, events);
  return { trace, wallMs, msPerEvent: wallMs / events };
}

/**
 * The 99th percentile of views of all rows of one host.
 * @type {(trace: Trace, hostOf: (view: number) => number) => Promise<number>}
 */
async function slowViewMs(trace, hostOf) {
  const timesMs = [];
  for (const [i, window] of randomWindows(trace.info.durationMs, VIEWS).entries()) {
    const tracks = trace.info.tracks.filter(({ host }) => host === hostOf(i));
    const request = { ...window, pixels: PIXELS, tracks: tracks.map(({ id }) => id) };
    timesMs.push((await timed(() => trace.view(request))).wallMs);
  }
  return percentile(timesMs, 0.99);
}

/** Its second round, when the code is compiled and the pages are in. @param {Trace} trace */
const warmViewMs = (trace) => slowViewMs(trace, () => 0).then(() => slowViewMs(trace, () => 0));

export async function run({ hosts = POD_HOSTS } = {}) {
  const inputs = [await linkedHosts(hosts, HOST_EVENTS), await linkedHosts(6, HOST_EVENTS)];
  const [podInput, tenthInput] = /** @type {[Input, Input]} */ (inputs);
  heading(`${figure((podInput.events ?? NaN) / 1e6)}M XSpace events as ${hosts} hosts`);
  const small = await open((await generated("xspace", 1e7)).path);
  const smallViewMs = await warmViewMs(small).finally(() => small.close());
  const tenth = await load(tenthInput);
  await tenth.trace.close();

  const { trace, wallMs, msPerEvent } = await load(podInput);
  line("Load", `${figure(wallMs / 1000)} s`);
  targetLine("Load time per event, over that of six hosts", msPerEvent / tenth.msPerEvent, {
    atMost: 1.3,
  });
  line("A view's 99th percentile at 10M events", `${figure(smallViewMs)} ms`);
  targetLine("From memory, over that", (await warmViewMs(trace)) / smallViewMs, { atMost: 1.5 });
  const pagedMs = await slowViewMs(trace, (view) => view % hosts);
  targetLine("From disk, each of another host, over that", pagedMs / smallViewMs, { atMost: 4 });

  const search = await timed(async () => assert.equal((await trace.search(NEEDLE)).total, hosts));
  line("Find each host's 1 ns event", `${figure(search.wallMs / 1000)} s`);
  const explanation = await timed(async () => assert.ok((await trace.explain()).kinds.length > 0));
  line("Explain", `${figure(explanation.wallMs / 1000)} s`);
  line("Written to disk", `${figure((await trace.usage()).spilledBytes / 1e9)} GB`);
  await trace.close();
  // The process's peak so far, so run this suite alone.
  targetLine("Peak resident memory, GiB", process.resourceUsage().maxRSS / 2 ** 20, { atMost: 4 });
}
