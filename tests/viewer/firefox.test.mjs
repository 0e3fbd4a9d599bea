/** The core of the page tests, in Firefox. Playwright cannot drive a stock Firefox, so these use Puppeteer. */

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launchFirefox } from "../support/firefox.mjs";
import { root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { slice, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, recordCanvasText, STRICT_POLICY } from "./support/viewer-page.mjs";

const torch = writeProfile("served/torch.json.gz", gzipSync(JSON.stringify(torchTrace())));
const jobs = Array.from({ length: 200 }, (_, i) => slice(`job ${i}`, 0, 1000, { tid: i + 1 }));
writeProfile("served/jobs.json", jobs);
let browser;
let server;

before(async () => {
  const folders = { "/served/": dirname(torch), "/": join(root, "dist/site") };
  server = await serveFolders(folders, { headers: { "Content-Security-Policy": STRICT_POLICY } });
  browser = await launchFirefox();
});
after(() => Promise.all([browser?.close(), server?.close()]));

class FirefoxViewer {
  constructor(page) {
    this.page = page;
  }

  static async visit(t, link = "") {
    const page = await browser.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(server.url + link);
    await page.evaluate(recordCanvasText);
    return new FirefoxViewer(page);
  }

  /** Runs a function in the page, on the `<trace-lane>`. */
  read(reader, ...parameters) {
    return this.page.$eval("trace-lane", reader, ...parameters);
  }

  span() {
    return this.read(({ range }) => range.endMs - range.startMs);
  }

  selected(name) {
    return eventually(
      async () => (await this.read(({ selection }) => selection?.event?.name)) === name,
    );
  }

  /** Where a label of the timeline is drawn, in the page's coordinates. */
  find(label) {
    const locate = ({ shadowRoot }, wanted) => {
      const canvas = shadowRoot?.querySelector("tracelane-timeline canvas[aria-busy=false]");
      const isSettled =
        canvas?.clientWidth > 0 && !shadowRoot.textContent.includes("Finding steps");
      const found = isSettled && canvas.texts?.find(({ text }) => text === wanted);
      const box = canvas?.getBoundingClientRect();
      return found && { x: box.x + found.x + 4, y: box.y + found.y };
    };
    return eventually(() => this.read(locate, label), `the label “${label}”`);
  }

  async press(title) {
    const locate = ({ shadowRoot }, wanted) => {
      const buttons = [...(shadowRoot?.querySelectorAll("button") ?? [])];
      const box = buttons
        .find((button) => button.clientWidth > 0 && button.textContent.trim() === wanted)
        ?.getBoundingClientRect();
      return box && [box.x + box.width / 2, box.y + box.height / 2];
    };
    await this.page.mouse.click(
      ...(await eventually(() => this.read(locate, title), `the button “${title}”`)),
    );
  }

  /** Waits until the table on screen has these names in its first column. */
  lists(...names) {
    const read = ({ shadowRoot }) =>
      [...shadowRoot.querySelectorAll("tbody tr:not(.gap)")]
        .filter((row) => row.clientWidth > 0)
        .map((row) => row.cells[0].textContent.trim())
        .join();
    return eventually(async () => (await this.read(read)) === names.join(), names.join());
  }
}

test("a picked file is drawn, zooms, and gives an event's details and a range's statistics", async (t) => {
  const viewer = await FirefoxViewer.visit(t);
  const { keyboard, mouse } = viewer.page;
  await (await viewer.page.$("#files")).uploadFile(torch);
  await viewer.find("ProfilerStep#0");
  await keyboard.press("w");
  assert.ok((await viewer.span()) < 70);

  await keyboard.press("/");
  await keyboard.type("gemm\n");
  await viewer.selected("gemm_kernel");
  await keyboard.press("Escape");
  await viewer.read((element) => element.showRange({ startMs: 0, endMs: 10 }));
  const { x, y } = await viewer.find("cudaLaunchKernel");
  await mouse.click(x, y);
  await viewer.selected("cudaLaunchKernel");

  const kernel = await viewer.find("gemm_kernel");
  await mouse.move(kernel.x, kernel.y);
  await mouse.down();
  await mouse.move(1360, kernel.y, { steps: 3 });
  await mouse.up();
  await viewer.lists("gemm_kernel", "relu_kernel");
});

test("the Overview lists steps, and a table sorts and leads to the timeline", async (t) => {
  const viewer = await FirefoxViewer.visit(t, "#url=served/torch.json.gz&page=overview");
  await viewer.lists(...Array.from({ length: 8 }, (_, step) => `ProfilerStep#${step}`));
  await viewer.press("Tools");
  await viewer.press("GPU kernels");
  await viewer.lists("gemm_kernel", "relu_kernel");
  await viewer.press("Kernel");
  await viewer.press("Kernel");
  await viewer.lists("relu_kernel", "gemm_kernel");
  await viewer.press("relu_kernel");
  await viewer.selected("relu_kernel");
  await viewer.page.evaluate(() => history.back());
  await viewer.lists("relu_kernel", "gemm_kernel");
});

test("a link scrolls to its event, which is still on screen after a visit to another page", async (t) => {
  const viewer = await FirefoxViewer.visit(
    t,
    "#v=1&url=served/jobs.json&event=0.5_0_jobs|Process+1|Thread+181",
  );
  await viewer.selected("job 180");
  await viewer.find("job 180");
  await viewer.press("Hosts");
  await viewer.press("Timeline");
  await viewer.page.keyboard.press("w");
  await eventually(async () => (await viewer.span()) < 1);
  await viewer.find("job 180");
});
