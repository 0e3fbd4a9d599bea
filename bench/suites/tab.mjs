/** The largest profiles in a real tab: progress, cancelling, exploring, and memory. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { generated } from "../harness/inputs.mjs";
import { figure, heading, inputHeading, line } from "../harness/report.mjs";
import { measureFrames, measureLoad } from "../viewer/measures.mjs";
import { Tab } from "../viewer/tab.mjs";

/** @typedef {import("../harness/inputs.mjs").Input} Input */

const REOPENINGS = 20;
/** Chromium ends a worker's thread, and frees its memory, a moment after it reports it closed. */
const RELEASE_MS = 3000;

/** @param {number} bytes */
const mebibytes = (bytes) => `${figure(bytes / 2 ** 20)} MiB`;

/** @type {(tab: Tab, input: Input) => Promise<void>} */
async function openAndExplore(tab, input) {
  line("Cancel, until the worker is gone", `${figure(await tab.cancelLoad(input))} ms`);
  await measureLoad(tab, input);
  line("The engine's memory", mebibytes(await tab.engineBytes()));
  await measureFrames(tab);
  line("Find, select and draw the 1 ns event", `${figure(await tab.findNeedle(input))} ms`);
}

/**
 * Opens the tab's file again as so many hosts that the last one's events lie past an address.
 * @type {(tab: Tab, input: Input, addressBytes: number) => Promise<void>}
 */
async function reachAddress(tab, input, addressBytes) {
  let [hosts, engineBytes] = [1, await tab.engineBytes()];
  if (engineBytes > addressBytes) return;
  while (engineBytes <= addressBytes) {
    hosts = Math.ceil((hosts * 1.1 * addressBytes) / engineBytes);
    await tab.viewer.evaluate((viewer, length) => {
      const [file] = /** @type {import("tracelane").NamedSource[]} */ (viewer.source);
      if (file) void viewer.load(Array.from({ length }, (_, i) => ({ ...file, path: `host${i}` })));
    }, hosts);
    await tab.drawn();
    assert.equal(await tab.viewer.evaluate(({ trace }) => trace?.info.hosts.length), hosts);
    engineBytes = await tab.engineBytes();
  }
  heading(`The same file as ${hosts} hosts`);
  line("The engine's memory", mebibytes(engineBytes));
  line(
    "Find, select and draw the last host's 1 ns event",
    `${figure(await tab.findNeedle(input))} ms`,
  );
}

/** @type {(tab: Tab, input: Input) => Promise<void>} */
async function reopen(tab, input) {
  line("The renderer's resident memory at the start", mebibytes(await tab.rendererBytes()));
  for (let time = 1; time <= REOPENINGS; time++) {
    await tab.load(input);
    if (time === 1) line("With the trace open", mebibytes(await tab.rendererBytes()));
    await tab.closeProfile();
    if (time !== 1 && time !== REOPENINGS) continue;
    await tab.page.requestGC();
    await sleep(RELEASE_MS);
    line(
      `After close number ${time}, and a garbage collection`,
      mebibytes(await tab.rendererBytes()),
    );
  }
}

export async function run({
  xspaceEvents = 1e8,
  jsonEvents = 1.8e7,
  reopenedEvents = 1e7,
  addressBytes = 2 ** 31,
} = {}) {
  const xspace = await generated("xspace", xspaceEvents);
  inputHeading("XSpace in a tab", xspace);
  await Tab.use(async (tab) => {
    await openAndExplore(tab, xspace);
    await reachAddress(tab, xspace, addressBytes);
  });

  const json = await generated("json", jsonEvents);
  inputHeading("JSON in a tab", json);
  await Tab.use((tab) => openAndExplore(tab, json));

  const reopened = await generated("xspace", reopenedEvents);
  inputHeading(`Opened and closed ${REOPENINGS} times`, reopened);
  await Tab.use((tab) => reopen(tab, reopened));
}
