/** What a browser fetches before it has drawn its first profile. */

import { generated } from "../harness/inputs.mjs";
import { figure, heading, line, targetLine } from "../harness/report.mjs";
import { downloadedSoFar } from "../viewer/download.mjs";
import { Tab } from "../viewer/tab.mjs";

/** @param {{bytes: number}[]} files */
const kilobytes = (files) => files.reduce((sum, { bytes }) => sum + bytes, 0) / 1000;

export async function run() {
  const input = await generated("xspace", 1e5);
  const files = await Tab.use(async (tab) => {
    await tab.load(input);
    return downloadedSoFar(tab.page);
  });
  heading("Fetched before the first profile is drawn, gzipped");
  for (const file of files) line(file.name, `${figure(kilobytes([file]))} kB`);
  targetLine("In all, kB", kilobytes(files), { atMost: 1000 });
}
