import { type LocalProxy, type ProxyOptions, startProxy } from "../../capture/index.js";

export function announceBuild(): void {
  console.error("Building tracelane-proxy. This happens once, and can take a few minutes.");
}

/** Runs a proxy for the length of `use`. */
export async function withProxy<Result>(
  options: ProxyOptions,
  use: (proxy: LocalProxy) => Promise<Result>,
): Promise<Result> {
  const proxy = await startProxy({ ...options, onBuild: announceBuild });
  try {
    return await use(proxy);
  } finally {
    await proxy.close();
  }
}
