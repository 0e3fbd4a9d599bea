import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { once } from "node:events";

/**
 * Serves folders on loopback, given as `{"/prefix/": folder}`.
 * @param {Record<string, string>} folderByPrefix
 * @param {{headers?: Record<string, string>}} options
 */
export async function serveFolders(folderByPrefix, { headers = {} } = {}) {
  const app = new Hono();
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    await next();
  });
  for (const [prefix, root] of Object.entries(folderByPrefix)) {
    const rewriteRequestPath = (/** @type {string} */ path) => path.slice(prefix.length - 1);
    app.use(`${prefix}*`, serveStatic({ root, rewriteRequestPath }));
  }
  const options = { hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false };
  const server = /** @type {import("node:http").Server} */ (
    serve({ fetch: app.fetch, ...options })
  );
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
