/** The viewer's frames while panning and zooming, in a small trace and a large one. */

import { generated } from "../harness/inputs.mjs";
import { inputHeading, targetLine } from "../harness/report.mjs";
import { measureFrames, measureLoad } from "../viewer/measures.mjs";
import { Tab } from "../viewer/tab.mjs";

/** @param {number} events */
async function ownWorkMs(events) {
  const input = await generated("xspace", events);
  inputHeading("Frames in Chromium", input);
  return Tab.use(async (tab) => {
    await measureLoad(tab, input);
    return measureFrames(tab);
  });
}

export async function run() {
  const [smallMs, largeMs] = [await ownWorkMs(1e5), await ownWorkMs(1e7)];
  targetLine("Our own work at p99, over that of the small trace", largeMs / smallMs, { atMost: 2 });
}
