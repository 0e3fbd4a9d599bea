import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/profiles.mjs";
import { tempDir } from "../../support/temp.mjs";

const npm = (args, cwd) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: "pipe" });

/** Packs the built checkout, and installs the tarball into a new project outside it. */
export function installPackage() {
  const project = tempDir();
  const packing = ["pack", "--json", "--ignore-scripts", "--pack-destination", project];
  const [{ filename, files }] = JSON.parse(npm(packing, root));
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  npm(["install", "--prefer-offline", "--no-audit", "--no-fund", `./${filename}`], project);
  return { project, tarball: join(project, filename), paths: files.map(({ path }) => path) };
}
