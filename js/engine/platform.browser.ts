import type { Assets } from "./api.js";
import { compileFromUrl } from "./fetch-wasm.js";
import { urlInput } from "./input/url.js";
import type { Platform } from "./platform.js";
import type { FromWorker } from "./protocol.js";

const isForeign = (url: URL) => url.protocol.startsWith("http") && url.origin !== location.origin;
const baseUrl = () => globalThis.document?.baseURI ?? location.href;

/** A worker's script must have the page's origin, but it may import one that does not. */
function workerAt(url: URL): Worker {
  if (!isForeign(url)) return new Worker(url, { type: "module" });
  const script = new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), { type: "module" });
}

function createWorker(worker: Assets["worker"]): Worker {
  if (typeof worker === "function") return worker();
  if (worker !== undefined) return workerAt(new URL(worker, baseUrl()));
  const here = new URL(import.meta.url);
  if (isForeign(here)) return workerAt(new URL("./worker.js", here));
  // Bundlers find the worker by the exact shape of this expression.
  return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
}

export const platform: Platform = {
  startWorker(asset, events) {
    const worker = createWorker(asset);
    const where = typeof asset === "string" || asset instanceof URL ? String(asset) : "worker.js";
    const notLoaded = `${where} did not load; say where it is with the option assets.worker`;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => events.onMessage(data);
    worker.onmessageerror = () => events.onCrash("a message from it could not be read");
    worker.onerror = (event) => events.onCrash(event.message || notLoaded);
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer),
      terminate: () => worker.terminate(),
    };
  },
  ownWasm: (asset) =>
    asset === "wasm"
      ? new URL("./tracelane.wasm", import.meta.url)
      : new URL("./tracelane-sql.wasm", import.meta.url),
  compileWasm: compileFromUrl,
  async readReport(location = new URL("./report.html", import.meta.url)) {
    const response = await fetch(location);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return response.text();
  },
  base64Of: (bytes) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ""));
      reader.onerror = () => reject(reader.error!);
      reader.readAsDataURL(bytes);
    }),
  locate: (url) => [urlInput(new URL(url, baseUrl()))],
  canPostBlobs: true,
};
