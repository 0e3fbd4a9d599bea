/** Who may read the profiles and start captures. docs/capture.md gives the reasons. */

import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";

export interface Access {
  /** The interface that the server listens on. */
  host: string;
  allowHosts: string[];
  token: string;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function bare(hostname: string): string {
  return hostname.replace(/^\[(.*)\]$/, "$1");
}

export function isLoopback(hostname: string): boolean {
  const name = bare(hostname);
  return name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));
}

function refuse(context: Context, status: 401 | 403, message: string, advice: string) {
  const error = { code: status === 401 ? "unauthorized" : "forbidden", message, advice };
  return context.json({ error }, status);
}

export class Guard {
  readonly needsToken: boolean;
  readonly #allowHosts: string[];
  readonly #token: Buffer;
  /** Cookies are shared between the ports of a host, so each token has a name of its own. */
  readonly #cookieName: string;

  constructor({ host, allowHosts, token }: Access) {
    this.needsToken = !isLoopback(host);
    this.#allowHosts = allowHosts.map((name) => name.toLowerCase());
    this.#token = digest(token);
    this.#cookieName = `tracelane-${digest(this.#token.toString("hex")).toString("hex", 0, 4)}`;
  }

  /** For every request. A page could otherwise point a name of its own at this machine. */
  readonly checkHost: MiddlewareHandler = async (context, next) => {
    const host = context.req.header("Host")?.toLowerCase() ?? "";
    const name = host.replace(/:\d+$/, "");
    const isKnown =
      isLoopback(name) ||
      (this.needsToken && isIP(bare(name)) !== 0) ||
      this.#allowHosts.some((allowed) => allowed === name || allowed === host);
    if (isKnown) return next();
    const message = `This server does not answer to the name "${name}".`;
    return refuse(context, 403, message, "Start it with --allow-host and that name.");
  };

  /** For the page: keeps the token of its URL for the requests that it goes on to make. */
  readonly rememberToken: MiddlewareHandler = async (context, next) => {
    const token = context.req.query("token");
    if (this.#isToken(token)) {
      setCookie(context, this.#cookieName, token!, { httpOnly: true, sameSite: "Strict" });
    }
    await next();
  };

  /** For data and captures. */
  readonly checkCaller: MiddlewareHandler = async (context, next) => {
    const bearer = /^Bearer (.+)/.exec(context.req.header("Authorization") ?? "")?.[1];
    const isOwnPage =
      !this.#isFromOtherOrigin(context) &&
      (!this.needsToken || this.#isToken(getCookie(context, this.#cookieName)));
    if (isOwnPage || this.#isToken(bearer)) return next();
    const advice = 'Open the URL that was printed at start, or send "Authorization: Bearer TOKEN".';
    return refuse(context, 401, "This request needs the server's token.", advice);
  };

  #isToken(text: string | undefined): boolean {
    return text !== undefined && timingSafeEqual(digest(text), this.#token);
  }

  #isFromOtherOrigin({ req }: Context): boolean {
    const site = req.header("Sec-Fetch-Site");
    if (site) return site !== "same-origin" && site !== "none";
    // Browsers leave that header out on plain HTTP beyond loopback.
    const source = req.header("Origin") ?? req.header("Referer");
    if (!source) return false;
    const host = URL.canParse(source) ? new URL(source).host : "";
    return host !== req.header("Host")?.toLowerCase() && !this.#allowHosts.includes(host);
  }
}
