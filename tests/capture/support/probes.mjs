/** Ways to look at a server and at what it wrote. */

import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** The first truthy value of a condition. */
export async function until(condition, timeoutMs = 120_000) {
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Still not true: ${condition}`);
}

export function untilPhase(capture, phase) {
  return until(async () => (await capture.poll()).hosts.every((host) => host.phase === phase));
}

/** Every file below a folder, hidden ones too. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true });
  return paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
}

/** Unlike fetch, sends any header and path as given, and leaves the reply encoded. */
export async function rawRequest(url, path, { body, ...options } = {}) {
  const outgoing = request(url, { path, agent: false, ...options });
  const [reply] = await once(outgoing.end(body), "response");
  outgoing.on("error", () => {});
  const bytes = Buffer.concat(await reply.toArray());
  return { status: reply.statusCode, headers: reply.headers, bytes, text: bytes.toString() };
}
