import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { TracelaneError } from "../../engine/errors.js";
import { connect } from "../client.js";
import type { LocalProxy, ProxyOptions } from "../types.js";
import { proxyProgram } from "./build.js";

const KEPT_LOG_CHARS = 2000;

export async function startProxy(options: ProxyOptions): Promise<LocalProxy> {
  const program = await proxyProgram(options.onBuild);
  const token = randomBytes(24).toString("hex");
  const args = [
    ...["--port=0", "--require-token", "--exit-with-stdin", `--logdir=${options.logdir}`],
    ...(options.remoteLogdir ? [`--remote-logdir=${options.remoteLogdir}`] : []),
    ...(options.allowTargets ?? []).map((target) => `--allow-target=${target}`),
  ];
  // Detached, so that Ctrl-C reaches this process alone, which decides what it means.
  const env = { ...process.env, TRACELANE_PROXY_TOKEN: token };
  const child = spawn(program, args, { env, detached: true });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log = (log + text).slice(-KEPT_LOG_CHARS);
  });
  const exited = new Promise<number | null>((resolve) => {
    child.on("close", resolve).on("error", (error) => (log += error.message));
  });

  const firstLine = once(createInterface(child.stdout), "line").then(([line]) => line as string);
  const url = await Promise.race([firstLine, exited]);
  if (typeof url !== "string") {
    throw url === 2
      ? new TracelaneError("invalid-argument", log.replace(/^tracelane-proxy: /, "").trim())
      : new TracelaneError("proxy-unreachable", `${program} did not start: ${log.trim()}`);
  }
  return {
    ...connect(url, { token }),
    url,
    token,
    program,
    closed: exited.then(() => {}),
    async close() {
      child.stdin.destroy();
      await exited;
    },
  };
}
