/** Debian's packages: installed, or only downloaded, which needs no root. */

import * as fs from "node:fs";
import { join } from "node:path";
import { cache } from "./paths.mjs";
import { outputOf, run, say, ScriptError, which } from "./process.mjs";

let listsAreFresh = false;

/** @param {string[]} packages */
export function hasDebianPackages(packages) {
  const format = "-f=${db:Status-Status}\\n";
  const states = outputOf("dpkg-query", ["-W", format, ...packages])?.split("\n");
  return states?.every((state) => state === "installed") ?? false;
}

/** @param {string[]} args */
function aptGet(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", ...args];
  if (process.getuid?.() === 0) return run("env", command, { quiet: true });
  say(`About to run: sudo apt-get ${args.join(" ")}`);
  run("sudo", [...(process.stdin.isTTY ? [] : ["-n"]), "env", ...command]);
}

/** @param {string[]} packages */
export function installDebianPackages(packages) {
  const args = ["install", "-y", "--no-install-recommends", ...packages];
  const advice =
    "With a conda client such as micromamba on PATH, this needs no root. Or, on Debian or Ubuntu, " +
    `run: sudo apt-get update && sudo apt-get ${args.join(" ")}`;
  if (!which("apt-get")) throw new ScriptError(`Please install ${packages.join(", ")}. ${advice}`);
  say(`Installing ${packages.join(", ")} with apt-get`);
  try {
    if (!listsAreFresh) aptGet(["update"]);
    listsAreFresh = true;
    aptGet(["-o", "DPkg::Lock::Timeout=600", ...args]);
  } catch (cause) {
    throw new ScriptError(`Could not install ${packages.join(", ")}. ${advice}`, { cause });
  }
}

/**
 * Runs apt-get with its lists and downloads in a folder, so it needs no root and changes nothing.
 * @type {(folder: string, args: string[], settings?: string[]) => void}
 */
export function downloadWithApt(folder, args, settings = []) {
  for (const name of ["lists/partial", "archives/partial"])
    fs.mkdirSync(join(folder, name), { recursive: true });
  const own = [`Dir::State::Lists=${folder}/lists`, `Dir::Cache=${folder}`, "Debug::NoLocking=1"];
  const options = [...own, ...settings].flatMap((setting) => ["-o", setting]);
  run("apt-get", [...options, "update"], { quiet: true });
  run("apt-get", [...options, "--download-only", ...args], { cwd: folder, quiet: true });
}

const CHROMIUM_LAUNCHER = `#!/bin/sh
root=$(dirname "$0")
for folder in "$root"/lib/*-linux-gnu "$root"/usr/lib/*-linux-gnu "$root"/usr/lib/*-linux-gnu/pulseaudio; do
  export LD_LIBRARY_PATH="$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/usr/lib/chromium/chromium" "$@"
`;

/** Debian's Chromium in the cache, with the libraries that the machine lacks. Gives its path. */
export function unpackChromium() {
  const home = join(cache, "tools/chromium");
  const launcher = join(home, "chromium");
  if (fs.existsSync(launcher)) return launcher;
  if (!which("apt-get")) throw new ScriptError("Please install Chromium, and name it in CHROMIUM.");
  say(`Unpacking Debian's Chromium into ${home}`);
  const downloads = join(home, "downloads");
  const packages = ["chromium", "fonts-dejavu-core"];
  downloadWithApt(downloads, ["install", "-y", "--no-install-recommends", ...packages]);
  for (const name of fs.readdirSync(join(downloads, "archives"))) {
    if (name.endsWith(".deb")) run("dpkg-deb", ["-x", join(downloads, "archives", name), home]);
  }
  fs.rmSync(downloads, { recursive: true });
  const fonts = '<dir prefix="relative">usr/share/fonts</dir><dir>/usr/share/fonts</dir>';
  const fontCache = '<cachedir prefix="xdg">fontconfig</cachedir>';
  fs.writeFileSync(join(home, "fonts.conf"), `<fontconfig>${fonts}${fontCache}</fontconfig>`);
  fs.writeFileSync(launcher, CHROMIUM_LAUNCHER, { mode: 0o755 });
  return launcher;
}
