import { TracelaneError } from "../../engine/errors.js";
import type { LocalProxy, ProxyOptions } from "../types.js";

/** In Node, starts a proxy on loopback, and builds it first if need be. */
export const startProxy: (options: ProxyOptions) => Promise<LocalProxy> = () => {
  const message = "A page cannot start the proxy. Run tracelane serve, and connect() to it.";
  return Promise.reject(new TracelaneError("invalid-argument", message));
};
