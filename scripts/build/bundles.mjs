/** Bundles the package for browsers and for Node, and the demo site. */

import { build } from "esbuild";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { dist, root } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";
import { sqlBinary, wasmBinary, wasmGlue } from "./wasm.mjs";

const manifest = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));

const sharedEntries = {
  index: "js/engine/index.ts",
  capture: "js/capture/index.ts",
  routes: "js/routes/index.ts",
};
const browserEntries = { ...sharedEntries, viewer: "js/viewer/index.ts" };
const nodeEntries = { ...sharedEntries, cli: "js/cli/main.ts" };

/**
 * Resolves `wasm/module.js` to Emscripten's output and, for Node, `NAME.browser.js` to the
 * `NAME.node.ts` beside it.
 * @param {"browser" | "node"} platform
 * @returns {import("esbuild").Plugin}
 */
function platformFiles(platform) {
  return {
    name: "platform-files",
    setup(bundler) {
      bundler.onResolve({ filter: /\/wasm\/module\.js$/ }, () => ({ path: wasmGlue }));
      bundler.onResolve({ filter: /^\..*\.browser\.js$/ }, ({ path, resolveDir }) => ({
        path: join(resolveDir, path.replace(/browser\.js$/, `${platform}.ts`)),
      }));
    },
  };
}

/**
 * @param {"browser" | "node"} platform
 * @param {Record<string, string>} entries
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(platform, entries, options) {
  try {
    return await build({
      absWorkingDir: root,
      entryPoints: entries,
      bundle: true,
      splitting: true,
      format: "esm",
      target: "es2022",
      platform,
      // Browser bundles hold their dependencies, so that a page without a bundler can import them.
      external: platform === "node" ? Object.keys(manifest.dependencies) : [],
      // Chunks lie beside the worker and the Wasm module, which they find by relative URL.
      chunkNames: "[name]-[hash]",
      plugins: [platformFiles(platform)],
      logLevel: "warning",
      metafile: true,
      ...options,
    });
  } catch (cause) {
    throw new ScriptError(`Bundling for ${platform} failed`, { cause });
  }
}

/** What the bundler fills in for a worker. */
export function workerSettings() {
  if (!fs.existsSync(wasmBinary)) throw new ScriptError("First run: npm run build -- wasm");
  const digest = createHash("sha256").update(fs.readFileSync(wasmBinary)).digest("hex");
  return { ENGINE_BUILD: JSON.stringify(digest) };
}

/**
 * @param {"browser" | "node"} platform
 * @param {string} outdir
 */
async function bundleWorker(platform, outdir) {
  const options = { outdir, define: workerSettings(), splitting: false, minify: true };
  await bundle(platform, { worker: `js/engine/worker/main.${platform}.ts` }, options);
  if (platform !== "browser") return;
  for (const file of [wasmBinary, sqlBinary]) fs.copyFileSync(file, join(outdir, basename(file)));
}

/** @param {string} name */
function emptyFolder(name) {
  fs.rmSync(join(dist, name), { recursive: true, force: true });
  fs.mkdirSync(join(dist, name), { recursive: true });
  return join(dist, name);
}

/** The folders of the npm packages whose code is inside the package's or the site's bundles. */
export async function bundledPackageFolders() {
  const options = { outdir: dist, write: false };
  const results = await Promise.all([
    bundle("browser", { ...browserEntries, main: "demo/main.ts" }, options),
    bundle("node", nodeEntries, options),
  ]);
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)].sort();
}

export async function buildPackage() {
  const browser = emptyFolder("browser");
  const node = emptyFolder("node");
  await bundle("browser", browserEntries, { outdir: browser });
  await bundle("node", nodeEntries, { outdir: node });
  await bundleWorker("browser", browser);
  await bundleWorker("node", node);
}

export async function buildSite() {
  const outdir = emptyFolder("site");
  const filter = (/** @type {string} */ path) => !/\.(ts|md)$/.test(path);
  fs.cpSync(join(root, "demo"), outdir, { recursive: true, dereference: true, filter });
  const recorded = join(root, "tests/fixtures/recorded");
  fs.cpSync(recorded, join(outdir, "samples"), {
    recursive: true,
    filter: (path) => !path.endsWith("expected"),
  });
  await bundle("browser", { main: "demo/main.ts" }, { outdir, minify: true });
  await bundleWorker("browser", outdir);
}
