/** The proxy that the package carries or, where that does not run, one built from its sources. */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cacheFolder } from "../../engine/cache/user-folder.node.js";
import { TracelaneError } from "../../engine/errors.js";

const PROGRAM = "tracelane-proxy";
const DEBIAN_PACKAGES =
  "cmake make g++ pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler " +
  "libcpp-httplib-dev nlohmann-json3-dev";

const run = promisify(execFile);

async function hashSources(root: string): Promise<string> {
  const hash = createHash("sha256").update(process.arch);
  for (const folder of ["proxy", "proto"]) {
    const names = await readdir(join(root, folder), { recursive: true });
    const sources = names.filter((name) => /\.(h|cc|txt|cmake)$|^profiler_/.test(name));
    for (const name of sources.sort()) {
      hash.update(name).update(await readFile(join(root, folder, name)));
    }
  }
  return hash.digest("hex").slice(0, 16);
}

function buildError(reason: string): TracelaneError {
  return new TracelaneError(
    "proxy-build-failed",
    `Capturing needs ${PROGRAM}, which could not be built.\n${reason}\n` +
      "To use one that was built elsewhere, set TRACELANE_PROXY to its path.",
  );
}

async function checkTools(): Promise<void> {
  const missing = [];
  for (const tool of ["cmake", "make", process.env.CXX?.split(" ")[0] || "c++"]) {
    const found = await run(tool, ["--version"]).then(Boolean, () => false);
    if (!found) missing.push(tool);
  }
  if (missing.length === 0) return;
  throw buildError(
    `Missing: ${missing.join(", ")}. On Debian or Ubuntu, run:\n  apt-get install ${DEBIAN_PACKAGES}`,
  );
}

async function build(root: string, program: string): Promise<void> {
  await checkTools();
  await mkdir(dirname(program), { recursive: true });
  // A tree of its own and a rename, since several processes may be building at once.
  const tree = await mkdtemp(join(dirname(program), "build-"));
  try {
    // As one translation unit, the headers of gRPC are compiled once.
    await run("cmake", ["-S", join(root, "proxy"), "-B", tree, "-DCMAKE_UNITY_BUILD=ON"]);
    await run("cmake", ["--build", tree]);
    await rename(join(tree, PROGRAM), program);
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const missing = /apt-get install .*/.exec(stderr ?? "")?.[0];
    throw buildError(
      missing
        ? `Libraries are missing. On Debian or Ubuntu, run:\n  ${missing}`
        : (stderr || message).trim().slice(0, 4000),
    );
  } finally {
    await rm(tree, { recursive: true, force: true });
  }
}

/** The path of the proxy. */
export async function proxyProgram(onBuild?: () => void): Promise<string> {
  if (process.env.TRACELANE_PROXY) return process.env.TRACELANE_PROXY;
  const root = fileURLToPath(new URL("../../", import.meta.url));
  const carried = join(root, "dist/proxy", `${process.platform}-${process.arch}`, PROGRAM);
  if (await run(carried, ["--help"]).then(Boolean, () => false)) return carried;
  const program = join(cacheFolder(), "proxy", await hashSources(root), PROGRAM);
  if (!existsSync(program)) {
    onBuild?.();
    await build(root, program);
  }
  return program;
}
