/** What `tracelane serve` answers: the page, its catalog and files, captures, the plugin's routes. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, type Env, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import type { Routes } from "../../routes/index.js";
import type { DiskFile, LogdirScanner } from "../../routes/logdir/scan.js";
import { estimateBytes, type TraceCache } from "../../routes/trace-cache.js";
import { catalog } from "./catalog.js";
import { engineRoutes } from "./engines.js";
import type { Guard } from "./guard.js";
import type { LazyProxy } from "./lazy-proxy.js";
import type { ServeOptions } from "./options.js";

export interface Served {
  /** Starts and ends with a slash. */
  basePath: string;
  guard: Guard;
  logdir: LogdirScanner | null;
  /** Without a logdir, where captures are saved. */
  captures: LogdirScanner | null;
  named: DiskFile[];
  routes: Routes;
  proxy: LazyProxy | null;
  engine: ServeOptions["engine"];
  traces: TraceCache;
}

const SITE = fileURLToPath(new URL("../site/", import.meta.url));
const CATALOG_TAG = '<meta name="tracelane-catalog" content="api/catalog">';
const ENGINE_TAG = '<meta name="tracelane-engine" content="api/engine/">';
const MAX_BODY_BYTES = 64 << 10;
/** A diff sends the summaries of two traces. */
const MAX_ENGINE_BODY_BYTES = 64 << 20;
/** By what a trace is expected to take. That is about 50 MB of XSpace, or 200 MB of JSON. */
const LARGE_TRACE_BYTES = 128 << 20;

async function page(context: Context, { engine }: Served) {
  const html = await readFile(join(SITE, "index.html"), "utf8");
  return context.html(
    html.replace("</head>", `${CATALOG_TAG}${engine === "page" ? "" : ENGINE_TAG}</head>`),
  );
}

function sendFile(file: DiskFile | undefined, context: Context<Env, string>, next: Next) {
  // A named file can be anything, and must never run as a page of this origin.
  context.header("Content-Security-Policy", "sandbox");
  return file ? serveStatic({ path: file.data })(context, next) : next();
}

/** The folder of captures stands in for a logdir once it holds one. */
async function listedFolder({ logdir, captures }: Served): Promise<LogdirScanner | null> {
  return (await captures?.scan())?.files.length ? captures : logdir;
}

/** By a URL from `api/` on. */
async function fileAt(
  { named, logdir, captures }: Served,
  url: string,
): Promise<DiskFile | undefined> {
  const [route, first, ...rest] = url.split("/");
  if (route === "open") return named[Number(first)];
  if (route !== "files") return undefined;
  return (logdir ?? captures)?.find([first, ...rest].map((part = "") => unescape(part)).join("/"));
}

/** Null where the page is to load them itself. */
async function filesForEngine(served: Served, wanted: { path: string; url: string }[]) {
  const files = [];
  for (const { path, url } of wanted) {
    const file = await fileAt(served, url);
    if (!file) return null;
    files.push({ ...file, path });
  }
  const isLarge = estimateBytes(files) >= LARGE_TRACE_BYTES;
  return served.engine === "server" || (served.engine === "auto" && isLarge) ? files : null;
}

function addData(app: Hono, served: Served): void {
  const { basePath, guard, logdir, captures, named, routes, proxy } = served;
  // Any origin may read its answer, which without the token is a refusal.
  const sharing = cors({ exposeHeaders: ["Content-Disposition", "Tracelane-Format"] });
  const guarded = ["/api/*", "/data/*"];
  for (const path of guarded) app.use(path, sharing, guard.checkCaller);
  app.post("/api/engine/*", bodyLimit({ maxSize: MAX_ENGINE_BODY_BYTES }));
  const filesOf = (wanted: { path: string; url: string }[]) => filesForEngine(served, wanted);
  app.route("/api/engine", engineRoutes({ traces: served.traces, filesOf }));
  for (const path of guarded) app.use(path, bodyLimit({ maxSize: MAX_BODY_BYTES }));
  const pathBelow = ({ req }: Context, prefix: string) =>
    new URL(req.url).pathname.slice(basePath.length + prefix.length);

  app.get("/api/catalog", async (c) =>
    c.json(await catalog(await listedFolder(served), named, proxy !== null)),
  );
  app.get("/api/status", (c) => c.json({ cache: routes.cacheStatistics() }));
  app.get("/api/open/:index/*", (c, next) =>
    sendFile(named[Number(c.req.param("index"))], c, next),
  );
  app.get("/api/files/:path{.+}", async (c, next) =>
    sendFile(await (logdir ?? captures)?.find(c.req.param("path")), c, next),
  );
  if (proxy) {
    app.on(["GET", "POST"], "/api/capture/v1/*", (c) =>
      proxy.forward(c.req.raw, pathBelow(c, "api/capture/")),
    );
  }
  app.get("/data/plugin/profile/:page{(?:local|index\\.html)?}", (c) => c.redirect(basePath));
  app.all("/data/plugin/profile/*", (c) => routes.fetch(c.req.raw));
}

export function createApp(served: Served): Hono {
  const { basePath, guard } = served;
  const root = new Hono();
  root.use(guard.checkHost, async (context, next) => {
    await next();
    context.res.headers.set("X-Content-Type-Options", "nosniff");
    context.res.headers.set("Cache-Control", "no-cache");
  });
  for (const path of [basePath, `${basePath}index.html`])
    root.get(path, guard.rememberToken, (c) => page(c, served));
  // The page's URLs are relative, so they need the final slash.
  for (const path of basePath === "/" ? [] : ["/", basePath.slice(0, -1)]) {
    root.get(path, (c) => c.redirect(basePath + new URL(c.req.url).search));
  }

  const app = root.basePath(basePath);
  addData(app, served);
  const rewriteRequestPath = (path: string) => path.slice(basePath.length);
  app.get("*", serveStatic({ root: SITE, rewriteRequestPath }));
  return root;
}
