/** node docs/images/make-timeline.mjs: makes timeline.png from a bundled sample. Build the site first. */

import { join } from "node:path";
import { launchChromium } from "../../tests/support/chromium.mjs";
import { serveFolders } from "../../tests/support/static-server.mjs";
import { dist, root } from "../../scripts/setup/paths.mjs";

const site = await serveFolders({ "/": join(dist, "site") });
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 830 },
    deviceScaleFactor: 2,
  });
  await page.goto(site.url);
  await page.getByRole("button", { name: /^JAX training/ }).click();
  await page.mouse.move(0, 0);
  await page.getByText("Steps", { exact: true }).first().waitFor();
  await page.evaluate(async () => {
    const viewer = document.querySelector("trace-lane");
    const { startMs, durationMs } = (await viewer.trace.steps())[12];
    await viewer.select({ startMs, endMs: startMs + durationMs });
    viewer.showRange({ startMs: startMs - 26, endMs: startMs + durationMs + 28 });
  });
  await page.getByRole("cell").first().waitFor();
  await page.locator("canvas[aria-busy=false]").waitFor();
  await page.screenshot({ path: join(root, "docs/images/timeline.png") });
} finally {
  await browser.close();
  await site.close();
}
