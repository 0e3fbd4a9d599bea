/** Measures the built site in Chromium. Each answer is checked, or its time would mean nothing. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { dist } from "../../scripts/setup/paths.mjs";
import { launchChromium } from "../../tests/support/chromium.mjs";
import { serveFolders } from "../../tests/support/static-server.mjs";
import { NEEDLE } from "../generate/index.mjs";
import { exploreTimeline } from "./gestures.mjs";
import { frames, tasks, TRACE_CATEGORIES } from "./main-thread.mjs";

const VIEWPORT = { width: 1920, height: 1080 };
const TIMEOUT_MS = 900_000;

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { p50: at(0.5), p99: at(0.99), max: at(1) };
}

async function traced(browser, page, work) {
  await browser.startTracing(page, { categories: TRACE_CATEGORIES });
  const result = await work();
  return { ...result, traceJson: await browser.stopTracing() };
}

const pick = (page, path) => page.getByLabel("Profiles", { exact: true }).setInputFiles(path);

// Waiting by locator would poll the page, and count as its work.
const untilDrawn = (page) =>
  page.evaluate(async () => {
    const { shadowRoot } = document.querySelector("trace-lane");
    while (!shadowRoot.querySelector("canvas[aria-busy=false]")) {
      const alert = shadowRoot.querySelector("[role=alert]");
      if (alert) throw new Error(alert.textContent);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  });

async function load(page, path) {
  await page.locator("trace-lane").evaluate(({ shadowRoot }) => {
    window.progressMoves = 0;
    const options = { subtree: true, attributeFilter: ["value"] };
    new MutationObserver(() => window.progressMoves++).observe(shadowRoot, options);
  });
  const startMs = performance.now();
  await pick(page, path);
  await untilDrawn(page);
  const loadMs = performance.now() - startMs;
  return { loadMs, progressMoves: await page.evaluate(() => window.progressMoves) };
}

/** From a click on Cancel in mid-load until the worker is gone. */
async function cancelLoad(page, path) {
  await pick(page, path);
  await page.locator("progress[value]").waitFor();
  const closed = page.workers()[0].waitForEvent("close");
  const startMs = performance.now();
  await page.getByRole("button", { name: "Cancel" }).click();
  await closed;
  return performance.now() - startMs;
}

/** From typing the name of the 1 ns event until it is selected and drawn. */
async function findNeedle(page, { needleStartMs }) {
  const startMs = performance.now();
  await page.getByLabel("Search events").fill(NEEDLE);
  await page.keyboard.press("Enter");
  await page.getByText(`Selected ${NEEDLE}`).waitFor({ state: "attached" });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await untilDrawn(page);
  const needleMs = performance.now() - startMs;
  const { event } = await page.locator("trace-lane").evaluate(({ selection }) => selection);
  assert.equal(event.durationPs, "1000");
  assert.ok(Math.abs(event.startMs - needleStartMs) < 1e-6, "the 1 ns event is out of place");
  return needleMs;
}

/**
 * Opens a generated profile from disk, explores it, and finds its 1 ns event. Times are milliseconds.
 * With `cancel`, which needs a load of a second or more, a first load is cancelled.
 * @param {string} path
 * @param {import("../generate/index.mjs").Answers} answers
 */
export async function measureViewer(path, answers, { cancel = false } = {}) {
  const site = await serveFolders({ "/": join(dist, "site") });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: VIEWPORT });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(site.url);
    await page.getByText("Drop a profile here").waitFor();
    const cancelMs = cancel ? await cancelLoad(page, path) : null;

    const { traceJson, ...loading } = await traced(browser, page, () => load(page, path));
    const info = await page.locator("trace-lane").evaluate(({ trace }) => trace.info);
    assert.equal(info.events, answers.events);
    await page.getByText("Finding steps…").waitFor({ state: "detached" });

    const moves = await traced(browser, page, () => exploreTimeline(page));
    assert.ok(moves.shortestSpanMs < info.durationMs / 1e5, "the view did not zoom");
    const drawn = frames(moves.traceJson);
    const loadTasks = tasks(traceJson);
    return {
      events: info.events,
      ...loading,
      cancelMs,
      longestLoadTaskMs: spread(loadTasks.map(({ wallMs }) => wallMs)).max,
      longestLoadTaskCpuMs: spread(loadTasks.map(({ cpuMs }) => cpuMs)).max,
      frames: drawn.length,
      ownWorkMs: spread(drawn.map(({ own }) => own.wallMs)),
      ownWorkCpuMs: spread(drawn.map(({ own }) => own.cpuMs)),
      mainThreadMs: spread(drawn.map(({ all }) => all.wallMs)),
      inputToFrameMs: spread(moves.inputToFrameMs),
      needleMs: await findNeedle(page, answers),
    };
  } finally {
    await browser.close();
    await site.close();
  }
}
