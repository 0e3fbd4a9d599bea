/** Where the checkout is, and where tools and builds are kept outside it. */

import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const dist = join(root, "dist");

/** Tools and sources, shared by all checkouts. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tracelane");

const rootHash = createHash("sha256").update(root).digest("hex").slice(0, 8);

/** This checkout's build trees. */
export const builds = join(cache, "builds", `${basename(root)}-${rootHash}`);
