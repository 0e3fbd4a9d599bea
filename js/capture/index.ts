/** `tracelane/capture`: captures profiles from running jobs, through `tracelane-proxy`. */

export { connect } from "./client.js";
export { startProxy } from "./proxy/start.browser.js";
export type * from "./types.js";
