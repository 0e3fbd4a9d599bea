import { readFile } from "node:fs/promises";
import type { LogdirFile } from "../types.js";
import { LogdirScanner } from "./scan.js";

export function folderLister(path: string): () => Promise<readonly LogdirFile[]> {
  const scanner = new LogdirScanner(path);
  return async () => (await scanner.scan()).files;
}

export async function fetchLocation(location: URL | string): Promise<Response> {
  if (/^https?:\/\//.test(String(location))) return fetch(location);
  return new Response(await readFile(location));
}
