/** The sources of Protobuf, zlib, zstd and SQLite: from the machine's Debian mirror, else from their makers. */

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { condaClient } from "./conda.mjs";
import { downloadWithApt } from "./debian.mjs";
import { cache } from "./paths.mjs";
import { outputOf, run, say, ScriptError, which } from "./process.mjs";
import { condaProgram, ensureLibraries, ensureTools } from "./tools.mjs";

const libraries = {
  protobuf: {
    version: "3.21.12",
    debianFile: "protobuf_3.21.12.orig.tar.gz",
    url: "https://github.com/protocolbuffers/protobuf/archive/v3.21.12.tar.gz",
    sha256: ["930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53"],
  },
  zlib: {
    version: "1.2.13",
    debianFile: "zlib_1.2.13.dfsg.orig.tar.bz2",
    url: "https://zlib.net/fossils/zlib-1.2.13.tar.gz",
    // Debian repacks the archive, so there are two.
    sha256: [
      "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
      "b3a24de97a8fdbc835b9833169501030b8977031bcb54b3b3ac13740f846ab30",
    ],
  },
  libzstd: {
    version: "1.5.4",
    debianFile: "libzstd_1.5.4+dfsg2.orig.tar.xz",
    url: "https://github.com/facebook/zstd/releases/download/v1.5.4/zstd-1.5.4.tar.gz",
    sha256: [
      "8cf4bbb65e77ec348d052c8d6230eba66d435bddf64c8b5be2fcb16880c19953",
      "0f470992aedad543126d06efab344dc5f3e171893810455787d38347343a4424",
    ],
  },
  sqlite3: {
    version: "3.40.1",
    debianFile: "sqlite3_3.40.1.orig.tar.xz",
    url: "https://www.sqlite.org/2022/sqlite-autoconf-3400100.tar.gz",
    // Debian's has the whole tree, and the makers' has it joined into one file.
    sha256: [
      "aaa776260ab4dc976db34aa7891819484c8676b5b2783123ebc6301e2ca5d655",
      "2c5dea207fa508d765af1ef620b637dcb06572afa6f01f0815bd5bbf864b33d9",
    ],
  },
};

/**
 * SQLite is compiled from one file, which its own makefile puts together.
 * @param {string} tree
 */
function amalgamate(tree) {
  if (fs.existsSync(join(tree, "sqlite3.c"))) return;
  ensureLibraries("compiler");
  ensureTools("make", "tclsh");
  run("make", ["-f", "Makefile.linux-gcc", "TOP=.", "sqlite3.c"], { cwd: tree, quiet: true });
}

/**
 * @param {string} name
 * @param {string} folder
 */
function downloadFromDebian(name, folder) {
  const format = "$(REPO_URI) $(RELEASE) $(COMPONENT)";
  const query = ["indextargets", "--no-release-info", "--format", format, "Created-By: Packages"];
  // Only the main suite: the security and update suites lack the original archives.
  const suite = outputOf("apt-get", query)
    ?.split("\n")
    .find((line) => /^\S+ [a-z]+ main$/.test(line));
  if (!suite) return;
  fs.writeFileSync(join(folder, "sources.list"), `deb-src ${suite}\n`);
  const list = [`Dir::Etc::SourceList=${folder}/sources.list`, "Dir::Etc::SourceParts=/dev/null"];
  try {
    downloadWithApt(folder, ["source", name], list);
  } catch {
    say(`The Debian mirror did not serve ${name}`);
  }
}

/**
 * @param {string} url
 * @param {string} path
 * @param {string} target Where the user should unpack it if this fails.
 */
async function download(url, path, target) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) throw new ScriptError(`Could not download ${url}. Unpack it as ${target}.`);
  fs.writeFileSync(path, new Uint8Array(await response.arrayBuffer()));
}

/**
 * The folder of a library's source tree.
 * @param {keyof typeof libraries} name
 */
export async function ensureSource(name) {
  const { version, debianFile, url, sha256 } = libraries[name];
  const target = join(cache, "sources", `${name}-${version}`);
  if (fs.existsSync(target)) return target;

  say(`Downloading the source of ${name} ${version}`);
  ensureTools("tar", "bzip2", "xz");
  fs.mkdirSync(join(cache, "sources"), { recursive: true });
  const folder = fs.mkdtempSync(`${target}.`);
  try {
    const archive = join(folder, debianFile);
    downloadFromDebian(name, folder);
    if (!fs.existsSync(archive)) await download(url, archive, target);
    const actual = createHash("sha256").update(fs.readFileSync(archive)).digest("hex");
    if (!sha256.includes(actual)) {
      throw new ScriptError(`The archive of ${name} has an unexpected SHA-256: ${actual}`);
    }
    const tree = join(folder, "tree");
    fs.mkdirSync(tree);
    run("tar", ["-xf", archive, "-C", tree, "--strip-components=1", "--no-same-owner"]);
    if (name === "sqlite3") amalgamate(tree);
    if (!fs.existsSync(target)) fs.renameSync(tree, target);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
  return target;
}

/** A protoc of the lite runtime's own version, as generated code requires. */
export async function ensureProtoc() {
  const { version } = libraries.protobuf;
  ensureTools("protoc");
  if (outputOf("protoc", ["--version"]) === `libprotoc ${version}`) return String(which("protoc"));
  if (condaClient()) return condaProgram("protoc");

  const tree = join(cache, `protoc-${version}`);
  if (!fs.existsSync(join(tree, "protoc"))) {
    say(`Building protoc ${version}, which takes a few minutes once`);
    ensureLibraries("compiler");
    const options = ["-Dprotobuf_BUILD_TESTS=OFF", "-Dprotobuf_WITH_ZLIB=OFF"];
    const source = await ensureSource("protobuf");
    run("cmake", ["-G", "Ninja", "-S", source, "-B", tree, ...options], { quiet: true });
    run("cmake", ["--build", tree, "--target", "protoc"], { quiet: true });
  }
  return join(tree, "protoc");
}
