/** Puts the app on a socket. */

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join, resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { cacheFolder } from "../../engine/cache/user-folder.node.js";
import { TracelaneError } from "../../engine/index.js";
import { SharedState } from "../../routes/context.js";
import { type DiskFile, LogdirScanner } from "../../routes/logdir/scan.js";
import { routesOver } from "../../routes/routes.js";
import { announceBuild } from "../capture/proxy.js";
import { createApp } from "./app.js";
import { describeServed } from "./catalog.js";
import { Guard } from "./guard.js";
import { LazyProxy } from "./lazy-proxy.js";
import { DEFAULT_PORT, type ServeOptions } from "./options.js";

async function sortPaths(paths: string[]) {
  const named: DiskFile[] = [];
  let logdir: LogdirScanner | null = null;
  for (const path of paths) {
    const status = await stat(path).catch(() => {
      throw new TracelaneError("not-found", `There is no file or folder at ${path}`);
    });
    if (status.isDirectory()) {
      if (logdir) throw new TracelaneError("invalid-argument", "Name one logdir at most.");
      logdir = new LogdirScanner(path);
    } else {
      const { size: sizeBytes, mtimeMs: modifiedMs } = status;
      named.push({ path: basename(path), data: resolve(path), sizeBytes, modifiedMs });
    }
  }
  return { named, logdir };
}

const defaultCaptureFolder = () => join(cacheFolder(), "captures");

function createProxy(options: ServeOptions, logdir: string | undefined): LazyProxy | null {
  const { capture, analysisService, allowTarget = [], remoteLogdir } = options;
  if (!capture && analysisService) {
    throw new TracelaneError("invalid-argument", "--analysis-service cannot go with --no-capture.");
  }
  const allowTargets = analysisService ? [...allowTarget, analysisService] : allowTarget;
  logdir ??= defaultCaptureFolder();
  return capture
    ? new LazyProxy({ logdir, remoteLogdir, allowTargets, onBuild: announceBuild })
    : null;
}

/** Without a port, it takes the default one, or any if that is in use. */
async function listen(server: Server, host: string, port?: number) {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (port === undefined && code === "EADDRINUSE") return listen(server, host, 0);
    const advice = "Choose another --host or --port; port 0 picks a free one.";
    throw new TracelaneError("listen-failed", `Cannot serve (${message}). ${advice}`);
  }
}

export async function startServer(paths: string[], options: ServeOptions) {
  const { named, logdir } = await sortPaths(paths);
  const token = process.env.TRACELANE_TOKEN || randomBytes(24).toString("hex");
  const guard = new Guard({ host: options.host, allowHosts: options.allowHost ?? [], token });
  const proxy = createProxy(options, logdir?.path);
  const shared = new SharedState({
    logdir: logdir?.path ?? named,
    pluginApi: options.pluginApi,
    memoryBudgetBytes: options.memoryBudgetMib * 2 ** 20,
    capture: proxy ?? undefined,
    analysisService: options.analysisService,
  });

  const routes = routesOver(shared);

  const { basePath, engine } = options;
  const captures = proxy && !logdir ? new LogdirScanner(defaultCaptureFolder()) : null;
  const app = createApp({
    basePath,
    guard,
    logdir,
    captures,
    named,
    routes,
    proxy,
    engine,
    traces: shared.cache,
  });
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await listen(server, options.host, options.port);

  const { address, family, port } = server.address() as AddressInfo;
  const url = new URL(`http://${family === "IPv6" ? `[${address}]` : address}:${port}${basePath}`);
  if (["0.0.0.0", "::"].includes(address)) url.hostname = "127.0.0.1";
  if (guard.needsToken) url.searchParams.set("token", token);
  return {
    url: url.href,
    describe: () => describeServed(logdir, named),
    async close() {
      server.close();
      await proxy?.close();
      server.closeAllConnections();
      await routes.close();
    },
  };
}
