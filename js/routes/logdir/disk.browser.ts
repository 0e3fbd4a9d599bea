/** What a string means in a page: a URL. */

export { fetchStart as readStart } from "./fetch-start.js";

export function fetchLocation(location: URL | string): Promise<Response> {
  return fetch(location);
}
