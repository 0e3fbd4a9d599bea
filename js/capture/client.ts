import { RemoteCapture } from "./remote-capture.js";
import { Transport } from "./transport.js";
import type { CaptureClient, CaptureStatus, ConnectOptions } from "./types.js";

/** A client of the proxy at this URL. Nothing is sent before the first call. */
export function connect(baseUrl: string | URL, { token }: ConnectOptions = {}): CaptureClient {
  const transport = new Transport(baseUrl, token);
  const follow = (status: CaptureStatus) => new RemoteCapture(transport, status);
  return {
    info: () => transport.json("info"),
    start: async (body) => follow(await transport.json("captures", { body })),
    captures: async () => (await transport.json<CaptureStatus[]>("captures")).map(follow),
    monitor: ({ signal, ...body }) => transport.json("monitor", { body, signal }),
    sessions: (target) => transport.json("sessions", { body: { target } }),
    toolData: ({ signal, ...body }) =>
      transport.read("tool-data", { body, signal }, async (response) => ({
        format: response.headers.get("Tracelane-Format") ?? "",
        data: new Uint8Array(await response.arrayBuffer()),
      })),
  };
}
