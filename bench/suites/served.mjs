/** What crosses the network until a served run of 100M events is drawn. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { dist } from "../../scripts/setup/paths.mjs";
import { launchChromium } from "../../tests/support/chromium.mjs";
import { generated } from "../harness/inputs.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";
import { timed } from "../harness/timing.mjs";

const DRAWN = ":not([hidden]) > .columns canvas[aria-busy=false]";

export async function run() {
  const input = await generated("xspace", 1e8);
  inputHeading("XSpace, served", input);
  const args = [join(dist, "node/cli.js"), "serve", input.path, "--port", "0", "--no-capture"];
  const browser = await launchChromium();
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const url = String(await once(server.stdout, "data")).trim();
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    const network = await page.context().newCDPSession(page);
    let sentBytes = 0;
    network.on("Network.loadingFinished", (each) => (sentBytes += each.encodedDataLength));
    await network.send("Network.enable");
    const { wallMs } = await timed(async () => {
      await page.goto(url);
      await page.locator(DRAWN).first().waitFor({ timeout: 600_000 });
    });
    const events = await page.evaluate("document.querySelector('trace-lane').trace.info.events");
    assert.equal(events, input.events);
    line("To the first drawing", `${figure(wallMs)} ms`);
    targetLine("MB sent, the page's own code included", sentBytes / 1e6, { atMost: 5 });
  } finally {
    await browser.close();
    server.kill();
  }
}
