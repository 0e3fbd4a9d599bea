import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { once } from "node:events";

/** Serves folders on loopback, given as `{"/prefix/": folder}`. Gives `{url, close}`. */
export async function serveFolders(folderByPrefix, { headers = {} } = {}) {
  const app = new Hono();
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    await next();
  });
  for (const [prefix, root] of Object.entries(folderByPrefix)) {
    const rewriteRequestPath = (path) => path.slice(prefix.length - 1);
    app.use(`${prefix}*`, serveStatic({ root, rewriteRequestPath }));
  }
  const options = { hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false };
  const server = serve({ fetch: app.fetch, ...options });
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
