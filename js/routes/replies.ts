/** The forms that answers and refusals take. */

import { gzipStream } from "../engine/export/gzip.js";

export const JSON_TYPE = "application/json";
export const CSV_TYPE = "text/csv; charset=utf-8";

/** A request that gets a plain-text answer instead of its data. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The run has nothing for this request. Its wording depends on the route and the API's version. */
export class NoData extends Error {}

export function textReply(text: string, status = 200): Response {
  return new Response(text, { status, headers: { "Content-Type": "text/plain; charset=utf-8" } });
}

export function dataReply(body: BodyInit, type = JSON_TYPE): Response {
  return new Response(body, { headers: { "Content-Type": type } });
}

export function gunzip(body: ReadableStream<Uint8Array<ArrayBuffer>>): ReadableStream<Uint8Array> {
  return body.pipeThrough(new DecompressionStream("gzip"));
}

/** A request made in a page has no Host header, and nothing there would decode the reply. */
function takesGzip({ headers }: Request, isStoredGzip: boolean): boolean {
  const accepted = headers.get("Accept-Encoding");
  if (accepted === null) return isStoredGzip && headers.has("Host");
  return accepted.split(",").some((entry) => {
    const [coding = "", weight = "1"] = entry.split(/;\s*q=/);
    return ["gzip", "*"].includes(coding.trim()) && Number(weight) > 0;
  });
}

/** Gzips a reply if the client takes that, and unzips it if not. */
export function encodeFor(request: Request, reply: Response): Response {
  const headers = new Headers(reply.headers);
  headers.set("X-Content-Type-Options", "nosniff");
  headers.set("Vary", "Accept-Encoding");
  const isGzip = headers.has("Content-Encoding");
  const wantsGzip = takesGzip(request, isGzip);
  let body: ReadableStream<Uint8Array> | null = reply.body;
  if (reply.body && reply.ok && wantsGzip !== isGzip) {
    body = wantsGzip ? gzipStream(reply.body) : gunzip(reply.body);
    if (wantsGzip) headers.set("Content-Encoding", "gzip");
    else headers.delete("Content-Encoding");
  }
  return new Response(body, { status: reply.status, headers });
}
