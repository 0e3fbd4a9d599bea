/** Starts the proxy for a test. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { connect, startProxy } from "tracelane/capture";
import { tempDir } from "../../support/temp.mjs";

const builtProxy = await startProxy({ logdir: tempDir() });
await builtProxy.close();
export const { program } = builtProxy;

/**
 * Runs the program itself, with any flags. `shellPrefix` is a command for the shell that starts it.
 * Gives a client, and `capture(options)`, which waits for a capture's end.
 */
export async function runProxy(t, args = [], { logdir = tempDir(), shellPrefix = ":", env } = {}) {
  const command = [`${shellPrefix}; exec "$0" "$@"`, program, "--port", "0", "--logdir", logdir];
  const child = spawn("sh", ["-c", ...command, ...args], { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  t.after(() => (child.kill("SIGKILL"), exited));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const url = (await lines.next()).value;
  if (!url) throw new Error(await text(child.stderr));
  child.stderr.resume();
  const token = (await lines.next()).value.replace("token: ", "");
  const client = connect(url, { token });
  const capture = async (options) => (await client.start(options)).wait();
  return { ...client, capture, child, exited, url, token, logdir };
}
