/** `tracelane/routes`: the HTTP routes of TensorBoard's profile plugin, with or without a server. */

export { createRoutes } from "./routes.js";
export type * from "./types.js";
