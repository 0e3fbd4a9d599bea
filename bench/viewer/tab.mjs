/** The built site in a Chromium tab. Each answer is checked, or its time would mean nothing. */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dist } from "../../scripts/setup/paths.mjs";
import { outputOf } from "../../scripts/setup/process.mjs";
import { launchChromium, launchChromiumIn } from "../../tests/support/chromium.mjs";
import { serveFolders } from "../../tests/support/static-server.mjs";
import { NEEDLE } from "../generate/index.mjs";
import { TRACE_CATEGORIES } from "./main-thread.mjs";

/** @typedef {import("../harness/inputs.mjs").Input} Input */
/** @typedef {import("playwright-core").JSHandle<import("tracelane/viewer").TraceLaneElement>} ViewerHandle */

const VIEWPORT = { width: 1920, height: 1080 };
const TIMEOUT_MS = 900_000;

/** @type {(work: () => Promise<unknown>) => Promise<number>} */
async function timed(work) {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export class Tab {
  /**
   * @param {import("playwright-core").Browser} browser
   * @param {import("playwright-core").Page} page
   * @param {ViewerHandle} viewer
   */
  constructor(browser, page, viewer) {
    this.browser = browser;
    this.page = page;
    this.viewer = viewer;
  }

  /**
   * `onDisk` gives the page storage that a trace can page to. Else it has none.
   * @type {<Result>(work: (tab: Tab) => Promise<Result>, onDisk?: boolean) => Promise<Result>}
   */
  static async use(work, onDisk = false) {
    const site = await serveFolders({ "/": join(dist, "site") });
    const profile = mkdtempSync(join(tmpdir(), "tracelane-tab-"));
    const context = onDisk ? await launchChromiumIn(profile, VIEWPORT) : null;
    const browser = context?.browser() ?? (await launchChromium());
    try {
      const page = await (context?.newPage() ?? browser.newPage({ viewport: VIEWPORT }));
      page.setDefaultTimeout(TIMEOUT_MS);
      // Every load is a first one.
      if (!onDisk) await page.addInitScript("delete StorageManager.prototype.getDirectory");
      await page.goto(site.url);
      await page.getByText("Drop a profile here").waitFor();
      const viewer = await page.evaluateHandle("document.querySelector('trace-lane')");
      return await work(new Tab(browser, page, /** @type {ViewerHandle} */ (viewer)));
    } finally {
      await browser.close();
      await site.close();
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** @type {<Result>(work: () => Promise<Result>) => Promise<[Result, string]>} Also gives Chromium's trace. */
  async traced(work) {
    await this.browser.startTracing(this.page, { categories: TRACE_CATEGORIES });
    const result = await work();
    return [result, String(await this.browser.stopTracing())];
  }

  /** Waiting by locator would poll the page, and count as its work. */
  drawn() {
    return this.viewer.evaluate(async ({ shadowRoot }) => {
      await new Promise(requestAnimationFrame);
      // A run's first hosts are drawn before it has loaded.
      const canvas =
        ".root:not(:has(> .preview)) :not([hidden]) > .columns canvas[aria-busy=false]";
      while (!shadowRoot?.querySelector(canvas)) {
        const alert = shadowRoot?.querySelector("[role=alert]");
        if (alert) throw new Error(alert.textContent ?? "");
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
    });
  }

  /** @param {Input} input Picked from disk, and timed until it is drawn. */
  async load({ path, events }, picker = "#files") {
    const progress = await this.viewer.evaluateHandle(({ shadowRoot }) => {
      const seen = { moves: 0 };
      const options = { subtree: true, attributeFilter: ["value"] };
      if (shadowRoot) new MutationObserver(() => seen.moves++).observe(shadowRoot, options);
      return seen;
    });
    const loadMs = await timed(async () => {
      await this.page.setInputFiles(picker, path);
      await this.drawn();
    });
    assert.equal(await this.viewer.evaluate(({ trace }) => trace?.info.events), events);
    return { loadMs, progressMoves: await progress.evaluate(({ moves }) => moves) };
  }

  /** @param {Input} input Times a click on Cancel in mid-load, until the worker is gone. */
  async cancelLoad({ path }) {
    await this.page.setInputFiles("#files", path);
    await this.page.locator("progress[value]").waitFor();
    return this.#endWorker("Cancel");
  }

  closeProfile() {
    return this.#endWorker("Tracelane");
  }

  /** Waits for the steps, which a trace of moderate size derives by itself. */
  async settled() {
    await this.page.getByText("Finding steps…").waitFor({ state: "detached" });
    await this.drawn();
  }

  /** @param {Input} input Times typing the name of the 1 ns event, until its last hit is drawn. */
  async findNeedle({ needleStartMs = NaN }) {
    const needleMs = await timed(async () => {
      await this.page.getByLabel("Search events").fill(NEEDLE);
      await this.page.keyboard.press("Shift+Enter");
      await this.page.getByText(`Selected ${NEEDLE}`).waitFor({ state: "attached" });
      await this.drawn();
    });
    const selection = await this.viewer.evaluate((viewer) => viewer.selection);
    assert.ok(selection?.kind === "event");
    assert.equal(selection.event.durationPs, "1000");
    assert.ok(
      Math.abs(selection.event.startMs - needleStartMs) < 1e-6,
      "the event is out of place",
    );
    return needleMs;
  }

  async engineBytes() {
    return Number(await this.viewer.evaluate(({ trace }) => trace?.memoryBytes()));
  }

  /** The resident size of the largest renderer, which holds the page and its workers. */
  async rendererBytes() {
    const session = await this.browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    const kibibytes = outputOf("ps", ["-o", "rss=", "-p", ids.join()])?.split(/\s+/) ?? [NaN];
    return Math.max(...kibibytes.map(Number)) * 1024;
  }

  /** @param {string} button */
  #endWorker(button) {
    const closed = this.page.workers().map((worker) => worker.waitForEvent("close"));
    assert.equal(closed.length, 1);
    return timed(() =>
      Promise.all([this.page.getByRole("button", { name: button }).click(), ...closed]),
    );
  }
}
