/** The table of routes, and the small ones. */

import manifest from "../../package.json" with { type: "json" };
import { TracelaneError } from "../engine/index.js";
import { captureProfile } from "./capture-profile.js";
import { ALL_HOSTS, Context, SharedState } from "./context.js";
import { timelinesOf } from "./logdir/runs.js";
import { listModules } from "./programs.js";
import { encodeFor, NoData, Refusal, textReply } from "./replies.js";
import { data, dataCsv } from "./tool-data.js";
import { listHosts, listTags, parseTag } from "./tools.js";
import type { Routes, RoutesOptions } from "./types.js";

type Route = (context: Context, query: URLSearchParams) => Promise<Response> | Response;

const ROUTES: Record<string, Route> = {
  async runs(context, query) {
    const names = (await context.runs(query)).map(({ name }) => name);
    return Response.json(names.sort().reverse());
  },

  run_tools: async (context, query) =>
    Response.json(await listTags(context, await context.run(query))),

  async tools(context, query) {
    const entries = [];
    for (const run of await context.runs(query)) {
      entries.push([run.name, await listTags(context, run)] as const);
    }
    return Response.json(Object.fromEntries(entries));
  },

  async hosts(context, query) {
    const hosts = await listHosts(context, await context.run(query), parseTag(query));
    const oldName = (host: string) => (host === "" || host === ALL_HOSTS ? host : `${host}.`);
    return Response.json(hosts.map((host) => (context.isOld ? oldName(host) : { hostname: host })));
  },

  data,
  data_csv: dataCsv,
  capture_profile: captureProfile,

  module_list: async (context, query) =>
    textReply((await listModules(context, await context.run(query))).join(",")),

  config: ({ options }) =>
    Response.json({
      enableTabNameLabel: false,
      hideCaptureProfileButton: !options.capture,
      srcPathPrefix: "",
    }),

  version: () => textReply(manifest.version),

  async generate_cache(context, query) {
    if (!query.get("session_path")) throw new Refusal(400, "session_path is missing.");
    const files = (await context.runs(query)).flatMap(timelinesOf);
    if (files.length === 0) throw new Refusal(404, "The logdir has no profiles at session_path.");
    // A failure shows when the data is asked for.
    context.shared.cache.use(files, (trace) => trace.tools()).catch(() => {});
    const body = { status: "ACCEPTED", message: "The run is being opened." };
    return Response.json(body, { status: 202 });
  },
};

function failureReply(error: unknown, route: string, isOld: boolean): Response {
  const { message } = error as Error;
  if (error instanceof Refusal) return textReply(message, error.status);
  // The plugin answers a failed conversion as it does a missing tool. We add the reason.
  if (!(error instanceof NoData || error instanceof TracelaneError)) return textReply(message, 500);
  const current = route === "data_csv" ? "No Data Found" : "No Data";
  return textReply([isOld ? "404 Not Found" : current, message].filter(Boolean).join("\n"), 404);
}

async function answer(context: Context, request: Request): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const name = /^(?:.*\/data\/plugin\/profile)?\/(\w+)\/?$/.exec(pathname)?.[1] ?? "";
  if (!Object.hasOwn(ROUTES, name)) return textReply("404 Not Found", 404);
  const method = name === "generate_cache" ? "POST" : "GET";
  if (request.method !== method) return textReply(`${name} takes ${method}.`, 405);
  try {
    return await ROUTES[name]!(context, searchParams);
  } catch (error) {
    return failureReply(error, name, context.isOld);
  }
}

/** A handler from `Request` to `Response`. It opens nothing before a request needs it. */
export function createRoutes(options: RoutesOptions): Routes {
  return routesOver(new SharedState(options));
}

/** For a server that has other uses for the open traces' budget. */
export function routesOver(shared: SharedState): Routes {
  const { options } = shared;
  if (options.analysisService && !options.capture) {
    throw new TracelaneError("invalid-argument", "analysisService needs a capture client.");
  }
  return {
    fetch: async (request) =>
      encodeFor(request, await answer(new Context(shared, request.signal), request)),
    cacheStatistics: () => shared.cache.statistics(),
    close: () => shared.cache.close(),
  };
}
