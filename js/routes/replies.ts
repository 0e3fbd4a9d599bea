/** The forms that answers and refusals take. */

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

/**
 * Gzips a reply if the client takes that, and unzips it if not. A page cannot set Accept-Encoding,
 * so there, where nothing would decode the reply, it is always plain.
 */
export function encodeFor(request: Request, reply: Response): Response {
  const wanted = /\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))/.test(
    request.headers.get("Accept-Encoding") ?? "",
  );
  const headers = new Headers(reply.headers);
  headers.set("X-Content-Type-Options", "nosniff");
  headers.set("Vary", "Accept-Encoding");
  let body: ReadableStream<Uint8Array> | null = reply.body;
  if (reply.body && reply.ok && wanted !== headers.has("Content-Encoding")) {
    body = wanted ? reply.body.pipeThrough(new CompressionStream("gzip")) : gunzip(reply.body);
    if (wanted) headers.set("Content-Encoding", "gzip");
    else headers.delete("Content-Encoding");
  }
  return new Response(body, { status: reply.status, headers });
}
