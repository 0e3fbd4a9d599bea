/** The C++ builds. Each configuration has its own tree under the cache. */

import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { ensureDebianPackages, ensurePrograms, PROXY_PACKAGES } from "../setup/debian.mjs";
import { ensureEmscripten } from "../setup/emscripten.mjs";
import { projectFiles } from "../setup/files.mjs";
import { builds, root } from "../setup/paths.mjs";
import { run, say, which } from "../setup/process.mjs";
import { ensureProtoc, ensureSource } from "../setup/sources.mjs";
import { batchesOf } from "./batches.mjs";
import { pausableSqlite } from "./sqlite.mjs";

/** Builds see the checkout through this link, so that ccache finds the same paths in every clone. */
const sourceLink = join(builds, "source");

/** With debug information, ccache would else count the build's folder as an input. */
const CCACHE_SETTINGS = { CCACHE_BASEDIR: builds, CCACHE_DEPEND: "1", CCACHE_NOHASHDIR: "1" };
const MOST_UNIT_FILES = 24;

/** @typedef {{file: string, command: string}} CompileCommand */
/** @typedef {{folder: string, env: NodeJS.ProcessEnv}} BuildTree */

/**
 * @param {string} name
 * @param {string[]} options
 * @param {{launcher?: string, env?: NodeJS.ProcessEnv, project?: string}} [settings]
 * @returns {BuildTree}
 */
function configure(name, options, { launcher = "env", env, project = "." } = {}) {
  ensurePrograms({ cmake: "cmake", ninja: "ninja-build" });
  const folder = join(builds, name);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(sourceLink)) fs.symlinkSync(root, sourceLink);

  const tree = { folder, env: { ...env, ...CCACHE_SETTINGS } };
  const ccache = process.env.CCACHE_DISABLE ? "" : (which("ccache") ?? "");
  const args = ["cmake", "-G", "Ninja", "-S", join(sourceLink, project), "-B", folder, ...options];
  args.push(`-DCMAKE_C_COMPILER_LAUNCHER=${ccache}`, `-DCMAKE_CXX_COMPILER_LAUNCHER=${ccache}`);

  const stamp = join(folder, "configured-with.txt");
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== args.join("\n")) {
    say(`Configuring ${folder}`);
    run(launcher, args, { env: tree.env, quiet: true });
    fs.writeFileSync(stamp, args.join("\n"));
  }
  return tree;
}

/**
 * Builds these targets, or all of them, and gives the tree's folder.
 * @param {BuildTree} tree
 * @param {string[]} [targets]
 */
export function compile({ folder, env }, targets = []) {
  const jobs = process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  run("ninja", ["-j", jobs, ...targets], { cwd: folder, env });
  return folder;
}

/** @param {{quick?: boolean}} [options] `quick` skips the slow optimiser of the link. */
export async function configureWasm({ quick = false } = {}) {
  ensurePrograms({ cmake: "cmake", ninja: "ninja-build" });
  const { name, env } = ensureEmscripten();
  const options = [
    `-DTRACELANE_PROTOBUF_SOURCE=${await ensureSource("protobuf")}`,
    `-DTRACELANE_ZLIB_SOURCE=${await ensureSource("zlib")}`,
    `-DTRACELANE_ZSTD_SOURCE=${await ensureSource("libzstd")}`,
    `-DTRACELANE_SQLITE_SOURCE=${await pausableSqlite()}`,
    `-DTRACELANE_PROTOC=${await ensureProtoc()}`,
    `-DTRACELANE_QUICK_LINK=${quick ? "ON" : "OFF"}`,
    unitsOption(),
  ];
  return configure(name, options, { launcher: "emcmake", env });
}

/** The option that has a build compile the core in batches, several times sooner. */
export function unitsOption() {
  const sources = projectFiles(["core"]).filter((file) => file.endsWith(".cc"));
  // A change in one stage then regroups no other.
  const stageOf = (/** @type {string} */ file) => String(file.split("/")[1]);
  const batches = batchesOf(
    sources.map((file) => ({ file: join(root, file), kind: stageOf(file) })),
    MOST_UNIT_FILES,
  );
  const units = batches.map(({ files }) => files.map((file) => relative(root, file)).join(","));
  return `-DTRACELANE_UNITS=${units.join(";")}`;
}

const nativeOptions = {
  native: [],
  sanitize: ["-DTRACELANE_SANITIZE=ON"],
  fuzz: ["-DTRACELANE_FUZZ=ON", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"],
};

/** @param {keyof typeof nativeOptions} kind */
export function configureNative(kind) {
  ensurePrograms({ "c++": "g++", protoc: "protobuf-compiler" });
  ensureDebianPackages(["libprotobuf-dev", "zlib1g-dev", "libzstd-dev", "libsqlite3-dev"]);
  ensureDebianPackages(["libgtest-dev", "libgmock-dev"]);
  if (kind === "fuzz") ensureDebianPackages(["clang", "libclang-rt-dev"]);
  // The plain tree gives editors and the linter a command for each file.
  return configure(kind, [...nativeOptions[kind], ...(kind === "native" ? [] : [unitsOption()])]);
}

/** The proxy's own project, for the linter and editors. The package builds the proxy itself. */
export function configureProxy() {
  ensureDebianPackages(PROXY_PACKAGES);
  return configure("proxy", ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"], { project: "proxy" });
}

/**
 * Writes the checkout's compile_commands.json from these trees, and gives its entries.
 * @param {BuildTree[]} trees
 */
export function writeCompileCommands(trees) {
  // Clang's tools cannot read what GCC has precompiled.
  const precompiledHeader = / -Winvalid-pch( -x c\+\+-header)? -include \S+/g;
  /** @type {CompileCommand[]} */
  const commands = trees.flatMap(({ folder }) => {
    const text = fs.readFileSync(join(folder, "compile_commands.json"), "utf8");
    return JSON.parse(text.replaceAll(sourceLink, root).replace(precompiledHeader, ""));
  });
  fs.writeFileSync(join(root, "compile_commands.json"), JSON.stringify(commands, null, 2));
  return commands;
}
