/** npm start -- [PATH...]: builds the package, then runs `tracelane serve`. */

import { serveViewer } from "./build/serve.mjs";
import { buildProduct } from "./build/steps.mjs";
import { main } from "./setup/process.mjs";

await main(async () => {
  await buildProduct(["wasm", "js", "site", "report", "licenses", "proxy"]);
  await serveViewer();
});
