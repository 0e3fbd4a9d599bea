import { open, readFile } from "node:fs/promises";
import { fetchStart } from "./fetch-start.js";

const isOnWeb = (location: URL | string) => /^https?:\/\//.test(String(location));

export async function fetchLocation(location: URL | string): Promise<Response> {
  return isOnWeb(location) ? fetch(location) : new Response(await readFile(location));
}

export async function readStart(location: URL | string, sizeBytes: number): Promise<ArrayBuffer> {
  if (isOnWeb(location)) return fetchStart(location, sizeBytes);
  const file = await open(String(location).startsWith("file://") ? new URL(location) : location);
  try {
    const { buffer, bytesRead } = await file.read(new Uint8Array(sizeBytes));
    return buffer.buffer.slice(0, bytesRead);
  } finally {
    await file.close();
  }
}
