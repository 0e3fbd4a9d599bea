/** Where tests find profiles. */

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "../../scripts/setup/paths.mjs";

export { root };

/** @param {string[]} parts The path of a file or folder under tests/fixtures. */
export function fixture(...parts) {
  return join(root, "tests/fixtures", ...parts);
}

const outside = resolve(root, process.env.TRACELANE_PROFILES ?? "../shared/profiles");

/** @param {string[]} parts A path among the profiles kept outside the project, such as `public/NAME`. */
export function sharedProfile(...parts) {
  return join(outside, ...parts);
}

/** The options of a test that reads those profiles. */
export const needsSharedProfiles = {
  skip: !existsSync(sharedProfile("public")) && `no public profiles in ${outside}`,
};

/** The readable public profiles, each with the number of entries that their table gives. */
export function publicProfiles() {
  if (needsSharedProfiles.skip) return [];
  const table = readFileSync(sharedProfile("public/SOURCES.md"), "utf8");
  return [...table.matchAll(/^\| `(.+?)` (?:\|[^|]*){5}\| ([\d,]+) \|/gm)].map(
    ([, name = "", count = ""]) => ({
      name,
      path: sharedProfile("public", name),
      entries: Number(count.replaceAll(",", "")),
    }),
  );
}
