/** The real worker, which throws and falls silent when it is asked to search for "crash now". */

import "../../dist/browser/worker.js";

const { postMessage } = globalThis;
let hasCrashed = false;
// The real listener runs first, so its answer waits for ours.
globalThis.postMessage = (...args) => setTimeout(() => hasCrashed || postMessage(...args));

addEventListener("message", ({ data }) => {
  if (!data.request?.parameters?.includes("crash now")) return;
  hasCrashed = true;
  throw new Error("crashed on purpose");
});
