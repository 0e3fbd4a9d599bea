/** A profiler server on loopback whose every answer the test chooses. */

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { promisify } from "node:util";
import { root } from "../../support/profiles.mjs";

const options = { includeDirs: [root], longs: String, defaults: true };
const schema = loadSync("proto/profiler_analysis.proto", options);
const services = [schema["tensorflow.ProfilerService"], schema["tensorflow.ProfileAnalysis"]];

export const XSPACE = Buffer.from("the proxy never decodes these bytes");

export function rpcError(codeName, details) {
  return Object.assign(new Error(details), { code: grpc.status[codeName], details });
}

export const busy = () => rpcError("INTERNAL", "Another profiling session active.");

/** Methods that record until Terminate arrives, as a real server does. */
export function recordsUntilStopped(xspace = XSPACE) {
  let terminate;
  const terminated = new Promise((resolve) => (terminate = resolve));
  return { Profile: () => terminated.then(() => ({ xspace })), Terminate: () => (terminate(), {}) };
}

/**
 * `methods` maps a method's name to `async (request, call) => reply`; the others are unimplemented.
 * `requests(name)` gives what a method has received. The server ends with the test `t`.
 */
export async function startMock(t, methods, { port = 0, tls } = {}) {
  const server = new grpc.Server({ "grpc.max_send_message_length": -1 });
  const calls = [];
  for (const service of services) {
    const names = Object.keys(methods).filter((name) => name in service);
    const handlers = names.map((name) => [
      name,
      (call, reply) => {
        calls.push({ name, call });
        (async () => methods[name](call.request, call))().then((r) => reply(null, r), reply);
      },
    ]);
    server.addService(service, Object.fromEntries(handlers));
  }
  const credentials = tls
    ? grpc.ServerCredentials.createSsl(tls.clientRoot ?? null, [tls.keyPair], !!tls.clientRoot)
    : grpc.ServerCredentials.createInsecure();
  const bound = await promisify(server.bindAsync.bind(server))(`127.0.0.1:${port}`, credentials);
  t.after(() => server.forceShutdown());
  const callsOf = (name) => calls.filter((entry) => entry.name === name).map(({ call }) => call);
  return {
    port: bound,
    address: `127.0.0.1:${bound}`,
    hostName: `127.0.0.1_${bound}`,
    calls: callsOf,
    requests: (name) => callsOf(name).map((call) => call.request),
    die: () => server.forceShutdown(),
  };
}
