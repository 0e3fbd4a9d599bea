import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { slice, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite, Viewer } from "./support/viewer-page.mjs";

const page = (body) =>
  `<!doctype html><meta charset="utf-8"><title>Host</title><link rel="icon" href="/tools/tracelane/icon.svg">${body}`;
const host = dirname(writeProfile("host/torch.json", torchTrace()));
writeProfile("host/other.json", [slice("other work", 0, 5000)]);
writeProfile("host/blank.html", page("").replace("/tools/tracelane/icon.svg", "data:,"));
writeProfile(
  "host/index.html",
  page(`<input aria-label="Host's field"><trace-lane src="torch.json"></trace-lane><trace-lane src="other.json" theme="dark"></trace-lane>
    <script type="module" src="/package/viewer.js"></script>`),
);
const site = useSite({ "/host/": host, "/package/": join(root, "dist/browser") });

async function visitHost(t) {
  const { page } = await site.visit(t, "host/", { viewport: { width: 1200, height: 1300 } });
  const viewers = [0, 1].map((i) => new Viewer(page, page.locator("trace-lane").nth(i)));
  for (const viewer of viewers) await viewer.drawn();
  return viewers;
}

test("importing the viewer where there is no DOM does nothing", async () => {
  const { TraceLaneElement } = await import("tracelane/viewer");
  assert.deepEqual(TraceLaneElement.observedAttributes, [
    "src",
    "theme",
    "capture-url",
    "engine-url",
  ]);
  assert.equal(globalThis.customElements, undefined);
});

test("two elements leave each other, and their host's address and keys, alone", async (t) => {
  const [first, second] = await visitHost(t);
  const { page } = first;
  const address = page.url();
  await page.keyboard.press("w");
  await page.getByLabel("Host's field").pressSequentially("w/?");
  assert.equal(await page.getByLabel("Host's field").inputValue(), "w/?");
  assert.deepEqual([await first.span(), await second.span()], [80, 5]);

  await second.clickLabel("other work");
  await page.keyboard.press("w");
  assert.ok((await second.span()) < 5);
  assert.deepEqual(
    [await first.span(), await first.get("selection"), page.url()],
    [80, null, address],
  );
  const backgrounds = await Promise.all(
    [first, second].map(async (viewer) =>
      viewer.pixel({ x: 1111, y: (await viewer.canvas.boundingBox()).y + 2 }),
    ),
  );
  assert.equal(backgrounds[0], "255,255,255");
  assert.notEqual(backgrounds[1], backgrounds[0]);
});

test("methods move and select, and events report it", async (t) => {
  const [viewer] = await visitHost(t);
  const log = await viewer.element.evaluate(async (element) => {
    const log = [];
    const on = (type, read) =>
      element.addEventListener(type, ({ detail }) => log.push([type, read(detail)]));
    on("load", ({ info }) => info.events);
    on("error", ({ code }) => typeof code);
    on("range", ({ startMs, endMs }) => [startMs, endMs]);
    on("selection", (selection) => selection?.event?.name ?? selection?.kind ?? null);
    element.showRange({ startMs: 0, endMs: 10 });
    await element.select((await element.trace.search("gemm")).hits[0].id);
    await element.select({ startMs: 1, endMs: 2 });
    await element.select(null);
    await element.load(new Blob([]));
    await element.load("other.json");
    return log;
  });
  assert.deepEqual(log, [
    ["range", [0, 10]],
    ["selection", "gemm_kernel"],
    ["selection", "range"],
    ["selection", null],
    ["error", "string"],
    ["load", 1],
  ]);
  await viewer.find("other work");
});

test("a removed element frees its worker, and comes back as it was", async (t) => {
  const [viewer] = await visitHost(t);
  const { page } = viewer;
  await viewer.show(10, 20);
  const element = await viewer.element.elementHandle();
  const workers = page.workers();
  await element.evaluate((moved) => document.body.prepend(moved));
  await viewer.clickLabel("gemm_kernel");
  assert.deepEqual(page.workers(), workers);

  await element.evaluate((removed) => removed.remove());
  await eventually(() => page.workers().length === workers.length / 2);
  await element.evaluate((removed) => document.body.prepend(removed));
  assert.equal((await viewer.selected("gemm_kernel")).startMs, 13.5);
  await viewer.find("gemm_kernel");
  assert.equal(await viewer.span(), 10);
});

/** Runs in the host page: opens the site, and hands it a profile as Perfetto's manual says to. */
async function handOver(siteUrl) {
  const target = (window.target = window.open(siteUrl));
  window.replies = [];
  addEventListener("message", ({ data }) => window.replies.push(data));
  while (!window.replies.includes("PONG")) {
    target.postMessage("PING", "*");
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  const buffer = await (await fetch("other.json")).arrayBuffer();
  target.postMessage({ perfetto: { buffer, title: "Handed over" } }, "*");
}

async function openFrom(t, hostUrl) {
  const { page } = await site.visit(t, hostUrl, { origins: [new URL(site.url).origin] });
  const [popup] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(handOver, `${site.url}tools/tracelane/`),
  ]);
  const outcome = () =>
    eventually(() =>
      page.evaluate(() => window.replies.find((reply) => reply.tracelane)?.tracelane),
    );
  return { page, viewer: new Viewer(popup), outcome };
}

test("a page of the same origin hands a profile over, and moves the view", async (t) => {
  const { page, viewer, outcome } = await openFrom(t, "host/");
  assert.deepEqual(await outcome(), { status: "loaded", events: 1, durationMs: 5 });
  await viewer.find("other work");
  assert.equal(await viewer.page.title(), "Handed over – Tracelane");
  await page.evaluate(() =>
    window.target.postMessage(
      { perfetto: { timeStart: 0.001, timeEnd: 0.002, viewPercentage: 1 } },
      "*",
    ),
  );
  await eventually(async () => (await viewer.span()) === 1);
});

test("a profile from another origin waits for consent", async (t) => {
  const other = await serveFolders({ "/": host });
  t.after(other.close);
  const declined = await openFrom(t, `${other.url}blank.html`);
  await declined.viewer.page.getByRole("button", { name: "Don't open" }).click();
  assert.equal((await declined.outcome()).code, "declined");
  assert.equal(await declined.viewer.get("range"), null);

  const accepted = await openFrom(t, `${other.url}blank.html`);
  await accepted.viewer.page.getByText(new URL(other.url).origin).waitFor();
  await accepted.viewer.page.getByRole("button", { name: "Open it" }).click();
  await accepted.viewer.find("other work");
});
