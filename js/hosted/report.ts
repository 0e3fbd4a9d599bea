/** The script of a report. All that it needs lies in the page, gzipped and in base64. */

import "../viewer/index.js";
import type { ViewState } from "../viewer/index.js";
import { movedView } from "../viewer/state/move-view.js";

/** As core/rpc/report_calls.cc writes them. */
interface Settings {
  originMs: number;
  hostName: string;
  state: ViewState | null;
}

async function bytesOf(selector: string): Promise<Blob> {
  const pieces = [];
  for (const element of document.querySelectorAll(selector))
    pieces.push(await (await fetch(`data:;base64,${element.textContent}`)).blob());
  const inflated = new Blob(pieces).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(inflated).blob();
}

/** This page without its own report, so that a further cut can be made of it. */
function templateText(): string {
  const page = document.documentElement.cloneNode(true) as HTMLElement;
  page.querySelector("#report")!.replaceChildren(document.createComment("report"));
  for (const added of page.querySelectorAll("trace-lane, #viewer-script")) added.remove();
  return `<!doctype html>\n${page.outerHTML}`;
}

async function start(): Promise<void> {
  const text = document.querySelector("#settings")!.textContent;
  const { originMs, hostName, state } = JSON.parse(text) as Settings;
  const [profile, worker, wasm, sqlWasm] = await Promise.all([
    bytesOf(".profile"),
    bytesOf("#worker"),
    bytesOf("#wasm").then((bytes) => bytes.arrayBuffer()),
    bytesOf("#sql-wasm").then((bytes) => bytes.arrayBuffer()),
  ]);
  const workerUrl = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
  const viewer = document.createElement("trace-lane");
  viewer.assets = {
    // A page from disk may not start a module as a worker.
    worker: () => new Worker(workerUrl),
    wasm,
    sqlWasm,
    report: () => Promise.resolve(templateText()),
  };
  document.querySelector("#viewer")!.append(viewer);
  // The export has the hosts where they were moved to.
  const view = movedView({ ...state, clocks: undefined, hit: undefined }, -originMs);
  await viewer.load(
    { path: hostName, data: profile },
    { title: document.title, state: view, threads: 1 },
  );
}

void start();
