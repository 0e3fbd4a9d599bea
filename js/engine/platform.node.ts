import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { TracelaneError } from "./errors.js";
import { compileFromUrl } from "./fetch-wasm.js";
import { diskInputs } from "./input/disk.node.js";
import { urlInput } from "./input/url.js";
import type { Platform } from "./platform.js";
import type { FromWorker } from "./protocol.js";

/** A path for what is on disk, and a URL for what has to be fetched. */
function pathOrUrl(location: string | URL): string | URL {
  const isUrl = typeof location !== "string" || /^(https?|file):\/\//i.test(location);
  if (!isUrl) return location;
  const url = new URL(location);
  return url.protocol === "file:" ? fileURLToPath(url) : url;
}

export const platform: Platform = {
  startWorker(script = new URL("./worker.js", import.meta.url), events) {
    if (typeof script === "function") {
      throw new TracelaneError("invalid-argument", "In Node, assets.worker is a path or a URL.");
    }
    // The parent's flags, such as --input-type, are not meant for this script.
    const worker = new Worker(pathOrUrl(script), { execArgv: [] });
    worker.on("message", (message: FromWorker) => events.onMessage(message));
    worker.on("messageerror", (error) => events.onCrash(error.message));
    worker.on("error", (error) => events.onCrash(error.message));
    worker.on("exit", (status) => events.onCrash(`it exited with status ${status}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  },
  ownWasm: (asset) =>
    asset === "wasm"
      ? new URL("../browser/tracelane.wasm", import.meta.url)
      : new URL("../browser/tracelane-sql.wasm", import.meta.url),
  async compileWasm(location) {
    const place = pathOrUrl(location);
    return place instanceof URL
      ? compileFromUrl(place)
      : WebAssembly.compile(await readFile(place));
  },
  locate(location, notes) {
    const place = pathOrUrl(location);
    return place instanceof URL ? [urlInput(place)] : diskInputs(place, notes);
  },
  // Those of `fs.openAsBlob` cannot be.
  readReport: (location = new URL("../browser/report.html", import.meta.url)) =>
    readFile(location, "utf8"),
  base64Of: async (bytes) => Buffer.from(await bytes.arrayBuffer()).toString("base64"),
  canPostBlobs: false,
};
