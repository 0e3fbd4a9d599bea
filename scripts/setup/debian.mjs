/** Installs what is missing from Debian's packages. */

import { outputOf, run, say, ScriptError, which } from "./process.mjs";

export const PROXY_PACKAGES = [
  ...["cmake", "make", "g++", "pkg-config", "libgrpc++-dev", "libprotobuf-dev"],
  ...["protobuf-compiler", "libcpp-httplib-dev", "nlohmann-json3-dev"],
];

let listsAreFresh = false;

/** @param {string} name */
function isInstalled(name) {
  return outputOf("dpkg-query", ["-W", "-f=${db:Status-Status}", name]) === "installed";
}

/** @param {string[]} args */
function aptGet(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", ...args];
  if (process.getuid?.() === 0) run("env", command, { quiet: true });
  else run("sudo", [...(process.stdin.isTTY ? [] : ["-n"]), "env", ...command]);
}

/** @param {string[]} packages */
function install(packages) {
  const args = ["install", "-y", "--no-install-recommends", ...packages];
  const advice = `On Debian or Ubuntu, run: sudo apt-get update && sudo apt-get ${args.join(" ")}`;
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
 * Installs the packages that are missing. On a system without dpkg it does nothing, and the build
 * that needs them says what it cannot find.
 * @param {string[]} packages
 */
export function ensureDebianPackages(packages) {
  const missing = which("dpkg-query") ? packages.filter((name) => !isInstalled(name)) : [];
  if (missing.length > 0) install(missing);
}

/**
 * Installs the package of each program that is not on PATH.
 * @param {Record<string, string>} packageByProgram
 */
export function ensurePrograms(packageByProgram) {
  const missing = Object.entries(packageByProgram).filter(([program]) => !which(program));
  if (missing.length > 0) install(missing.map(([, name]) => name));
}
