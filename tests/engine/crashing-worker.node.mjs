/** The real worker, which dies when it is asked to search for "crash now". */

import { parentPort } from "node:worker_threads";
import "../../dist/node/worker.js";

parentPort.on("message", ({ request }) => {
  if (request?.parameters?.includes("crash now")) process.exit(3);
});
