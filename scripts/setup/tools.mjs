/**
 * What the scripts and tests need of the machine. What it has is used. The rest comes from
 * conda-forge into the cache, but from Debian for root, and for a user with no conda client.
 */

import { delimiter, join } from "node:path";
import { condaClient, ensureCondaEnvironment } from "./conda.mjs";
import { hasDebianPackages, installDebianPackages, unpackChromium } from "./debian.mjs";
import { which } from "./process.mjs";

/** Each program's package in Debian, and its packages on conda-forge. */
const PROGRAMS = /** @satisfies {Record<string, [string, ...string[]]>} */ ({
  bzip2: ["bzip2", "bzip2"],
  "clang-format": ["clang-format", "clang-format=14"],
  "clang-tidy": ["clang-tidy", "clang-tools=14"],
  cmake: ["cmake", "cmake"],
  make: ["make", "make"],
  ninja: ["ninja-build", "ninja"],
  openssl: ["openssl", "openssl"],
  protoc: ["protobuf-compiler", "libprotobuf=3.21.12"],
  sqlite3: ["sqlite3", "sqlite"],
  tar: ["tar", "tar"],
  tclsh: ["tcl", "tk"],
  xz: ["xz-utils", "xz"],
  zstd: ["zstd", "zstd"],
});

const COMPILER = ["g++", "make", "pkg-config"];
const DEBIAN_LIBRARIES = {
  compiler: COMPILER,
  core: [
    ...COMPILER,
    ...["protobuf-compiler", "libprotobuf-dev", "zlib1g-dev", "libzstd-dev", "libsqlite3-dev"],
    ...["libgtest-dev", "libgmock-dev"],
  ],
  proxy: [
    ...COMPILER,
    ...["cmake", "protobuf-compiler", "libprotobuf-dev", "libgrpc++-dev", "libcpp-httplib-dev"],
    "nlohmann-json3-dev",
  ],
  fuzz: ["clang", "libclang-rt-dev"],
};
/** A compiler and its libraries must come from one place, so these are one environment. */
const CONDA_LIBRARIES = [
  ...["gcc=12", "gxx=12", "binutils", "make", "pkg-config", "libprotobuf=3.21.12", "libgrpc"],
  ...["cpp-httplib", "nlohmann_json", "zlib", "zstd", "libsqlite", "gtest", "gmock"],
];

function prefersConda() {
  return condaClient() !== null && (process.getuid?.() !== 0 || !which("apt-get"));
}

/** @type {(name: string, folder: string, place: "first" | "last") => void} */
function addToPath(name, folder, place) {
  const others = (process.env[name]?.split(delimiter) ?? []).filter((each) => each !== folder);
  process.env[name] = (place === "first" ? [folder, ...others] : [...others, folder]).join(
    delimiter,
  );
}

/**
 * The path of conda-forge's build of a program, whatever the machine has.
 * @param {keyof typeof PROGRAMS} program
 */
export function condaProgram(program) {
  const [, ...specs] = PROGRAMS[program];
  return join(ensureCondaEnvironment(`tools/${program}`, specs), "bin", program);
}

/**
 * Puts these on the PATH of this process and its children.
 * @param {(keyof typeof PROGRAMS)[]} programs
 */
export function ensureTools(...programs) {
  const missing = programs.filter((program) => !which(program));
  if (missing.length === 0) return;
  if (!prefersConda()) return installDebianPackages(missing.map((program) => PROGRAMS[program][0]));
  for (const program of missing) addToPath("PATH", join(condaProgram(program), ".."), "last");
}

/**
 * Lets CMake find a compiler and the libraries of a build.
 * @param {keyof typeof DEBIAN_LIBRARIES} build
 */
export function ensureLibraries(build) {
  const packages = DEBIAN_LIBRARIES[build];
  if (hasDebianPackages(packages)) return;
  if (!prefersConda() || build === "fuzz") {
    // Elsewhere the build itself says what it cannot find.
    if (which("apt-get")) installDebianPackages(packages);
    return;
  }
  const prefix = ensureCondaEnvironment("tools/compiler", CONDA_LIBRARIES);
  addToPath("PATH", join(prefix, "bin"), "first");
  addToPath("CMAKE_PREFIX_PATH", prefix, "first");
  addToPath("PKG_CONFIG_PATH", join(prefix, "lib/pkgconfig"), "first");
}

/** The path of the Chromium that CHROMIUM names, else of one on PATH. */
export function ensureChromium() {
  const found = process.env.CHROMIUM ?? which("chromium");
  if (found) return found;
  // conda-forge has none.
  if (process.getuid?.() !== 0) return unpackChromium();
  installDebianPackages(["chromium"]);
  return String(which("chromium"));
}

/** The same for FIREFOX. */
export function ensureFirefox() {
  const found = process.env.FIREFOX ?? which("firefox-esr");
  if (found) return found;
  if (prefersConda()) {
    const prefix = ensureCondaEnvironment("tools/firefox", ["firefox", "gtk3", "alsa-lib", "dbus"]);
    return join(prefix, "bin/firefox");
  }
  installDebianPackages(["firefox-esr"]);
  return String(which("firefox-esr"));
}
