import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { ensurePython } from "../../../scripts/setup/conda.mjs";

const SCRIPTS = { jax: "jax_target.py", tensorflow: "tf_target.py" };
const LIFETIME_SECONDS = 900;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a training loop behind its framework's own profiler server. It ends with the test `t`. */
export async function startTarget(t, framework, flags = []) {
  const python = ensurePython(framework);
  const port = await freePort();
  const script = join(import.meta.dirname, "../targets", SCRIPTS[framework]);
  // Left to choose, the frameworks probe for cloud accelerators and credentials.
  const env = { ...process.env, JAX_PLATFORMS: "cpu", NO_GCE_CHECK: "true" };
  const child = spawn(python, [script, port, LIFETIME_SECONDS, ...flags], { env });
  t.after(() => child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => String(text).includes("ready") && resolve());
    child.on("close", () => reject(new Error(`${framework} did not start: ${log}`)));
  });
  return { address: `127.0.0.1:${port}`, hostName: `127.0.0.1_${port}` };
}
