/** Drives the built site in Chromium, and fails a test on any console error or request to another origin. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { launchChromium } from "../../support/chromium.mjs";
import { root } from "../../support/profiles.mjs";
import { serveFolders } from "../../support/static-server.mjs";

const TIMEOUT_MS = Number(process.env.TRACELANE_TEST_TIMEOUT_MS ?? 60_000);
const ADDRESS_SETTLES_MS = 300;
export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Runs in the page: keeps on each canvas the text of its last paint, with its place. */
export function recordCanvasText() {
  const { prototype } = CanvasRenderingContext2D;
  const { setTransform, fillText } = prototype;
  prototype.setTransform = function (...parameters) {
    this.canvas.texts = [];
    setTransform.apply(this, parameters);
  };
  prototype.fillText = function (text, x, y) {
    this.canvas.texts?.push({ text, x, y });
    fillText.call(this, text, x, y);
  };
}

/** Polls until `read` gives something truthy, and gives that. */
export async function eventually(read, what = String(read)) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline;) {
    const value = await read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  assert.fail(`Timed out waiting for ${what}`);
}

/** One `<trace-lane>`, as a user meets it. */
export class Viewer {
  constructor(page, element = page.locator("trace-lane")) {
    this.page = page;
    this.element = element;
    this.canvas = element.getByRole("application", { name: /^Timeline/ });
  }

  button(name) {
    return this.element.getByRole("button", { name, exact: true });
  }

  async goTo(pageTitle) {
    await this.element.getByRole("navigation").getByRole("button", { name: pageTitle }).click();
  }

  async openTool(name) {
    const tools = await this.element.evaluate(({ trace }) => trace.tables());
    const { title } = tools.find((tool) => tool.name === name);
    await this.goTo("Tools");
    const list = this.element.getByRole("group", { name: "Tools" });
    await list.getByRole("button", { name: title, exact: true }).click();
    await this.element.getByRole("heading", { name: title, exact: true }).waitFor();
  }

  /** Clicks at shares of an element's width and height. */
  async clickShare(locator, across, down) {
    await locator.scrollIntoViewIfNeeded();
    const { width, height } = await locator.boundingBox();
    await locator.click({ position: { x: width * across, y: height * down } });
  }

  /** Reads a property of the element. */
  get(name) {
    return this.element.evaluate((element, key) => element[key], name);
  }

  async span() {
    const { startMs, endMs } = await this.get("range");
    return endMs - startMs;
  }

  async pick(...paths) {
    await this.page.getByLabel("Profiles", { exact: true }).setInputFiles(paths);
  }

  /** Drops files or folders the way the operating system does. */
  async drop(...paths) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
    }
  }

  /** Waits until the timeline shows current data, steps included. */
  async drawn() {
    await this.canvas.waitFor();
    await eventually(() =>
      this.canvas.evaluate(async (canvas) => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const names = canvas.closest("tracelane-timeline").textContent;
        return canvas.ariaBusy === "false" && !/Find(ing)? steps/.test(names);
      }),
    );
  }

  async texts(canvas = this.canvas) {
    return (await canvas.evaluate((element) => element.texts ?? [])).map(({ text }) => text);
  }

  /** Where a label is drawn, in the page's coordinates. */
  async find(text, nth = 0, canvas = this.canvas) {
    const read = async () =>
      (await canvas.evaluate((element) => element.texts ?? [])).filter(
        (each) => each.text === text,
      )[nth];
    const { x, y } = await eventually(read, `the label “${text}”`);
    const box = await canvas.boundingBox();
    return { x: box.x + x + 4, y: box.y + y };
  }

  async clickLabel(text, nth = 0) {
    await this.drawn();
    const { x, y } = await this.find(text, nth);
    await this.page.mouse.click(x, y);
    return this.selected(text);
  }

  /** Waits until an event of a name is selected, and gives it. */
  selected(name, passes = () => true) {
    return eventually(async () => {
      const event = (await this.get("selection"))?.event;
      return event?.name === name && passes(event) && event;
    }, `“${name}” to be selected`);
  }

  async xOf(timeMs) {
    const [{ startMs, endMs }, box] = await Promise.all([
      this.get("range"),
      this.canvas.boundingBox(),
    ]);
    return box.x + ((timeMs - startMs) / (endMs - startMs)) * box.width;
  }

  /** The colour drawn at a point of the page, as `r,g,b`. */
  pixel({ x, y }, within = this.canvas) {
    return within.evaluate(
      (canvas, point) => {
        const box = canvas.getBoundingClientRect();
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        const [left, top] = [point.x - box.left, point.y - box.top].map((at) =>
          Math.floor(at * devicePixelRatio),
        );
        copy.drawImage(canvas, -left, -top);
        return copy.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
      },
      { x, y },
    );
  }

  async drag(from, to) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 4 });
    await this.page.mouse.up();
  }

  async show(startMs, endMs) {
    await this.element.evaluate((element, range) => element.showRange(range), { startMs, endMs });
    await this.drawn();
  }

  /** The cells of the table rows on screen. */
  async rows(table) {
    const rows = this.element
      .getByRole("table", { name: table })
      .and(this.page.locator(":not([aria-busy=true])"))
      .locator("tbody tr:not([aria-hidden])");
    await rows.first().waitFor();
    return rows.evaluateAll((all) =>
      all.map((row) =>
        [...row.querySelectorAll("td:not(.control), th")].map((cell) => cell.textContent.trim()),
      ),
    );
  }

  /** The address, once it holds all of the view. */
  async link() {
    // A timer of the page's own, so that it cannot overtake the one that writes the address.
    await this.page.evaluate(
      (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
      ADDRESS_SETTLES_MS,
    );
    return this.page.url();
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
}

/** Starts a browser and a server for the tests of a file. The site lies under a sub-path and a strict policy. */
export function useSite(moreFolders = {}) {
  let browser;
  const site = {
    /** Opens a page, which is checked and closed when the test ends. */
    async visit(
      t,
      address = "tools/tracelane/",
      { origins = [], losesNetwork = false, ...options } = {},
    ) {
      const context = await browser.newContext({
        viewport: { width: 1366, height: 768 },
        ...options,
      });
      const url = new URL(address, site.url);
      const complaints = [];
      context.setDefaultTimeout(TIMEOUT_MS);
      context.on("console", (message) => {
        const isExpected = losesNetwork && /net::ERR_/.test(message.text());
        if (message.type() === "error" && !isExpected) complaints.push(message.text());
      });
      context.on("weberror", (error) => complaints.push(error.error().stack));
      context.on("request", (request) => {
        if (![url.origin, ...origins].includes(new URL(request.url()).origin))
          complaints.push(`Request to ${request.url()}`);
      });
      t.after(async () => {
        await context.close();
        assert.deepEqual(complaints, []);
      });
      await context.addInitScript(recordCanvasText);
      const page = await context.newPage();
      await page.goto(url.href);
      return new Viewer(page);
    },

    /** Opens the site and picks files. */
    async open(t, paths, options) {
      const viewer = await site.visit(t, undefined, options);
      await viewer.pick(...[paths].flat());
      await viewer.drawn();
      return viewer;
    },
  };
  before(async () => {
    const folders = { "/tools/tracelane/": join(root, "dist/site"), ...moreFolders };
    Object.assign(
      site,
      await serveFolders(folders, { headers: { "Content-Security-Policy": STRICT_POLICY } }),
    );
    browser = await launchChromium();
  });
  after(() => Promise.all([browser?.close(), site.close?.()]));
  return site;
}
