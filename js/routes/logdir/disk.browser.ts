/** What a string means in a page: a URL, and never a folder. */

import { TracelaneError } from "../../engine/errors.js";
import type { LogdirFile } from "../types.js";

export function folderLister(path: string): () => Promise<readonly LogdirFile[]> {
  throw new TracelaneError("invalid-argument", `A page cannot list ${path}. Pass its files.`);
}

export function fetchLocation(location: URL | string): Promise<Response> {
  return fetch(location);
}
