/** `api/engine/ID`: POST gives a session messages, GET waits for its answers, DELETE ends it. */

import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { Hono } from "hono";
import type { ToWorker } from "../../engine/protocol.js";
import { encodeMessages } from "../../engine/remote/wire.js";
import { type EngineHost, EngineSession } from "./engine-session.js";

const MOST_SESSIONS = 64;
const SMALLEST_GZIPPED_BYTES = 1024;

async function answersOf(session: EngineSession, acceptsGzip: boolean): Promise<Response> {
  const body = Buffer.concat(encodeMessages(await session.takeMessages()));
  const headers = { "Content-Type": "application/octet-stream" };
  if (!acceptsGzip || body.length < SMALLEST_GZIPPED_BYTES) return new Response(body, { headers });
  const packed = await promisify(gzip)(body, { level: 1 });
  return new Response(packed, { headers: { ...headers, "Content-Encoding": "gzip" } });
}

function isMessageList(body: unknown): body is ToWorker[] {
  return Array.isArray(body) && body.every((each) => typeof each === "object" && each !== null);
}

export function engineRoutes(host: EngineHost): Hono {
  /** Oldest first. One that has ended is kept for a while, as the reason why. */
  const sessions = new Map<string, EngineSession | string>();

  function start(id: string): EngineSession {
    const ended = [...sessions].find(([, each]) => typeof each === "string");
    const [oldId, oldest] = ended ?? [...sessions][0] ?? [];
    if (oldId !== undefined && sessions.size >= MOST_SESSIONS) {
      if (oldest instanceof EngineSession) oldest.end("too many are open");
      sessions.delete(oldId);
    }
    const session = new EngineSession(host, (reason) => sessions.set(id, reason));
    sessions.set(id, session);
    return session;
  }

  const gone = (reason = "it has started again") =>
    new Response(`it closed this profile, as ${reason}`, { status: 410 });

  return new Hono()
    .post("/:id", async (c) => {
      const messages: unknown = await c.req.json().catch(() => null);
      if (!isMessageList(messages)) return c.text("The body must be a list of messages.", 400);
      const isFirst = messages.some((each) => "request" in each && each.request?.kind === "served");
      const id = c.req.param("id");
      const session = sessions.get(id) ?? (isFirst ? start(id) : undefined);
      if (!(session instanceof EngineSession)) return gone(session);
      for (const message of messages) session.receive(message);
      return c.body(null, 204);
    })
    .get("/:id", (c) => {
      const session = sessions.get(c.req.param("id"));
      if (!(session instanceof EngineSession)) return gone(session);
      return answersOf(session, /\bgzip\b/.test(c.req.header("Accept-Encoding") ?? ""));
    })
    .delete("/:id", (c) => {
      const session = sessions.get(c.req.param("id"));
      if (session instanceof EngineSession) session.end("its page did");
      return c.body(null, 204);
    });
}
