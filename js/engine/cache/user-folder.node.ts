import { homedir } from "node:os";
import { join } from "node:path";

/** Holds all that the package keeps for its user. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tracelane");
}
