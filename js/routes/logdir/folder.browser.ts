import { TracelaneError } from "../../engine/errors.js";
import type { Run } from "./runs.js";

export function folderLister(path: string): () => Promise<Run[]> {
  throw new TracelaneError("invalid-argument", `A page cannot list ${path}. Pass its files.`);
}
