/** The billion events of the suite `pod`, in a Chromium tab. */

import { setTimeout as sleep } from "node:timers/promises";
import { linkedHosts } from "../harness/inputs.mjs";
import { figure, heading, line, targetLine } from "../harness/report.mjs";
import { timed } from "../harness/timing.mjs";
import { NEEDLE } from "../generate/index.mjs";
import { Tab } from "../viewer/tab.mjs";
import { HOST_EVENTS, POD_HOSTS } from "./pod.mjs";

const SAMPLE_MS = 1000;

/** @type {(tab: Tab, input: import("../harness/inputs.mjs").Input) => Promise<void>} */
async function explore(tab, input) {
  const { loadMs } = await tab.load(input, "#folder");
  line("Load, to the first drawing of the whole run", `${figure(loadMs / 1000)} s`);
  const search = await timed(() =>
    tab.viewer.evaluate(async ({ trace }, name) => (await trace?.search(name))?.total, NEEDLE),
  );
  line(`Find the ${search.value} events of 1 ns`, `${figure(search.wallMs / 1000)} s`);
  const explanation = await timed(() =>
    tab.viewer.evaluate(async ({ trace }) => (await trace?.explain())?.summary),
  );
  line("Explain", `${figure(explanation.wallMs / 1000)} s: ${explanation.value}`);
}

export async function run({ hosts = POD_HOSTS } = {}) {
  const input = await linkedHosts(hosts, HOST_EVENTS);
  heading(`${figure((input.events ?? NaN) / 1e6)}M XSpace events as ${hosts} hosts, in a tab`);
  await Tab.use(async (tab) => {
    const work = explore(tab, input).then(() => true);
    let peakBytes = 0;
    while (!(await Promise.race([work, sleep(SAMPLE_MS)])))
      peakBytes = Math.max(peakBytes, await tab.rendererBytes());
    targetLine("The renderer's peak resident memory, GiB", peakBytes / 2 ** 30, { atMost: 4 });
  }, true);
}
