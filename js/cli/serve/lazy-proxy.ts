import { startProxy } from "../../capture/index.js";
import type { CaptureClient, LocalProxy, ProxyOptions } from "../../capture/index.js";
import { TracelaneError } from "../../engine/errors.js";

/** A proxy that starts with the first capture, so that viewing never needs one. */
export class LazyProxy implements Pick<CaptureClient, "start" | "toolData"> {
  readonly #options: ProxyOptions;
  #proxy: Promise<LocalProxy> | null = null;

  constructor(options: ProxyOptions) {
    this.#options = options;
  }

  start: CaptureClient["start"] = async (options) => (await this.#running()).start(options);
  toolData: CaptureClient["toolData"] = async (query) => (await this.#running()).toolData(query);

  /** Passes on a request that our own guard has admitted. `path` starts with `v1/`. */
  async forward(request: Request, path: string): Promise<Response> {
    try {
      const { url, token } = await this.#running();
      const reply = await fetch(url + path, {
        method: request.method,
        headers: { Authorization: `Bearer ${token}`, "Accept-Encoding": "identity" },
        body: request.method === "POST" ? await request.blob() : null,
      });
      const kept = ["content-type", "content-length", "tracelane-format"];
      const headers = [...reply.headers].filter(([name]) => kept.includes(name));
      return new Response(reply.body, { status: reply.status, headers });
    } catch (error) {
      const code = error instanceof TracelaneError ? error.code : "proxy-unreachable";
      const failure = { code, message: (error as Error).message, advice: "" };
      return Response.json({ error: failure }, { status: 502 });
    }
  }

  async close(): Promise<void> {
    const proxy = await this.#proxy?.catch(() => null);
    await proxy?.close();
  }

  /** After a failed build or a crash, the next call tries again. */
  #running(): Promise<LocalProxy> {
    if (!this.#proxy) {
      const forget = () => void (this.#proxy = null);
      this.#proxy = startProxy(this.#options);
      this.#proxy.then((proxy) => proxy.closed).then(forget, forget);
    }
    return this.#proxy;
  }
}
