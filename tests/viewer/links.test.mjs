import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../support/source.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const { formatLink, linkFields, parseLink } = await importSource("demo/link.ts");
const parse = (hash) => JSON.parse(JSON.stringify(parseLink(linkFields({ hash, search: "" }))));

test("a link carries any name unharmed", () => {
  const track = "host_0|/device:GPU:0|a&b=c #1 100%\n+";
  const state = {
    page: "tools",
    tool: "kernel_stats",
    range: { startMs: 1e-7, endMs: 41234.567891001 },
    selectedEvent: { track, row: 3, timeMs: 0.5 },
    pins: [track, "other"],
    search: track,
    hit: 3,
    selectedEventId: 0,
    trackFilter: track,
    toggled: [track],
    scroll: { track, offsetPixels: -12 },
    marks: [
      { startMs: 1, endMs: 2, kept: true },
      { startMs: 3, endMs: 4, kept: false },
    ],
    clocks: [
      { method: "collectives" },
      { method: "step", step: track },
      { method: "manual", host: track, offsetMs: -1.5 },
    ],
    choices: { "tools.ops.filter": track },
  };
  const link = { urls: ["a b.json?x=1&y=%2F", "../c.pb"], title: track, state };
  assert.deepEqual(parse(formatLink(link)), link);
});

test("nonsense, later versions and other viewers' links still open their profile", () => {
  const plain = { urls: ["a.json"], state: { pins: [] } };
  assert.deepEqual(parse("#v=1&url=a.json&range=9_x&event=_&page=nowhere&select=5_1"), plain);
  assert.deepEqual(parse("#!/?url=a.json"), plain);
  assert.deepEqual(parse("#profileURL=a.json"), plain);
  assert.deepEqual(parse("#v=2&url=a.json&range=1_2"), { urls: ["a.json"], state: {} });
});

test("the address reopens the same view", async (t) => {
  const viewer = await site.visit(t);
  await viewer.page.getByRole("button", { name: /^JAX training/ }).click();
  const event = await viewer.clickLabel("checkpoint");
  await viewer.page.keyboard.press("p");
  await viewer.show(150, 260);
  await eventually(() => /range=150_260.*event=.*pin=/.test(viewer.page.url()));

  const again = await site.visit(t, viewer.page.url());
  assert.deepEqual(await again.selected("checkpoint"), event);
  assert.deepEqual(await again.get("state"), await viewer.get("state"));
  await again.find("checkpoint");
  await again.page.getByRole("button", { name: /^Pin /, pressed: true }).waitFor();
});

test("Back and Forward walk through pages and profiles", async (t) => {
  const viewer = await site.visit(t);
  const { page } = viewer;
  await page.getByRole("button", { name: /^JAX training/ }).click();
  await viewer.drawn();
  await viewer.show(100, 200);
  await eventually(() => page.url().includes("range=100_200"));
  await viewer.button("Hosts").click();
  await page.getByRole("heading", { name: "1 host" }).waitFor();

  await page.goBack();
  await viewer.drawn();
  assert.deepEqual(await viewer.get("range"), { startMs: 100, endMs: 200 });
  await page.goBack();
  await page.getByText("Drop a profile here").waitFor();
  await page.goForward();
  await viewer.drawn();
  assert.deepEqual(await viewer.get("range"), { startMs: 100, endMs: 200 });
  await page.goForward();
  await page.getByRole("heading", { name: "1 host" }).waitFor();
});
