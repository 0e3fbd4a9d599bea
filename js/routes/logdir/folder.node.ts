import type { Run } from "./runs.js";
import { LogdirScanner } from "./scan.js";

export function folderLister(path: string): () => Promise<Run[]> {
  const scanner = new LogdirScanner(path);
  return async () => (await scanner.scan()).runs;
}
