/** The C++ builds. Each configuration has its own tree under the cache. */

import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { ensureEmscripten } from "../setup/emscripten.mjs";
import { projectFiles } from "../setup/files.mjs";
import { builds, root } from "../setup/paths.mjs";
import { run, say, which } from "../setup/process.mjs";
import { ensureProtoc, ensureSource } from "../setup/sources.mjs";
import { ensureLibraries, ensureTools } from "../setup/tools.mjs";
import { batchesOf } from "./batches.mjs";
import { pausableSqlite } from "./sqlite.mjs";

/** Builds see the checkout through this link, so that ccache finds the same paths in every clone. */
export const sourceLink = join(builds, "source");

/** With debug information, ccache would else count the build's folder as an input. */
export const CCACHE_SETTINGS = {
  CCACHE_BASEDIR: builds,
  CCACHE_DEPEND: "1",
  CCACHE_NOHASHDIR: "1",
};
const MOST_UNIT_FILES = 24;

/** @typedef {{file: string, command: string}} CompileCommand */
/** @typedef {{folder: string, env: NodeJS.ProcessEnv}} BuildTree */

export function ccacheOptions() {
  const ccache = process.env.CCACHE_DISABLE ? "" : (which("ccache") ?? "");
  return [`-DCMAKE_C_COMPILER_LAUNCHER=${ccache}`, `-DCMAKE_CXX_COMPILER_LAUNCHER=${ccache}`];
}

/**
 * @param {string} name
 * @param {string[]} options
 * @param {{launcher?: string, env?: NodeJS.ProcessEnv, project?: string}} [settings]
 * @returns {BuildTree}
 */
function configure(name, options, { launcher = "env", env, project = "." } = {}) {
  ensureTools("cmake", "ninja");
  const folder = join(builds, name);
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(sourceLink)) fs.symlinkSync(root, sourceLink);

  const tree = { folder, env: { ...env, ...CCACHE_SETTINGS } };
  const args = ["cmake", "-G", "Ninja", "-S", join(sourceLink, project), "-B", folder, ...options];
  args.push(...ccacheOptions());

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
  ensureTools("cmake", "ninja");
  const { name, env } = ensureEmscripten();
  const quickLink = `-DTRACELANE_QUICK_LINK=${quick ? "ON" : "OFF"}`;
  return configure(name, [...(await bundlingOptions()), quickLink], { launcher: "emcmake", env });
}

/** For a build that has its libraries compiled in. */
export async function bundlingOptions() {
  return [
    `-DTRACELANE_PROTOBUF_SOURCE=${await ensureSource("protobuf")}`,
    `-DTRACELANE_ZLIB_SOURCE=${await ensureSource("zlib")}`,
    `-DTRACELANE_ZSTD_SOURCE=${await ensureSource("libzstd")}`,
    `-DTRACELANE_SQLITE_SOURCE=${await pausableSqlite()}`,
    `-DTRACELANE_PROTOC=${await ensureProtoc()}`,
    unitsOption(),
  ];
}

/** The option that has a build compile the core in batches, several times sooner. */
function unitsOption() {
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
  ensureLibraries("core");
  if (kind === "fuzz") ensureLibraries("fuzz");
  // The plain tree gives editors and the linter a command for each file.
  return configure(kind, [...nativeOptions[kind], ...(kind === "native" ? [] : [unitsOption()])]);
}

/** The proxy's own project, for the linter and editors. The package builds the proxy itself. */
export function configureProxy() {
  ensureLibraries("proxy");
  return configure("proxy", ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"], { project: "proxy" });
}

/** The one that the package carries. It looks for its libraries beside itself first. */
export function configureCarriedProxy() {
  ensureLibraries("proxy");
  const options = [
    "-DCMAKE_UNITY_BUILD=ON",
    "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON",
    "-DCMAKE_INSTALL_RPATH=$ORIGIN/lib",
    // The older kind of search path also holds for the libraries' own libraries.
    "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags,--as-needed",
  ];
  return configure("carried-proxy", options, { project: "proxy" });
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
