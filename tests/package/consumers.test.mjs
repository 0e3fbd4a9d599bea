/** The tarball, installed outside the checkout, works for each kind of consumer. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { ensureLibraries } from "../../scripts/setup/tools.mjs";
import { startMock } from "../capture/support/mock-target.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { cliJson, startCli } from "../support/cli.mjs";
import { fixture, root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { tempDir } from "../support/temp.mjs";
import { installPackage } from "./support/install.mjs";

const { project, tarball, paths } = installPackage();
const installed = join(project, "node_modules/tracelane");
fs.cpSync(join(import.meta.dirname, "app"), project, { recursive: true });

const run = fixture("recorded/jax-mlp-train");
const profiles = await serveFolders(
  { "/": run },
  { headers: { "access-control-allow-origin": "*" } },
);
const browser = await launchChromium();
after(() => Promise.all([browser.close(), profiles.close()]));

function succeeds(program, args) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: project,
    encoding: "utf8",
    timeout: 300_000,
  });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}
const tool = (name, ...args) => succeeds(join(root, "node_modules/.bin", name), args);

/** The page loads a profile through the API, and shows it in the element. */
async function assertWorks(url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`${url}?profile=${profiles.url}host0.xplane.pb`);
  assert.equal(await page.locator("body > output:not(:empty)").textContent(), "3355 PAR1");
  await page.locator("trace-lane canvas").first().waitFor();
  await page.getByRole("button", { name: "Overview", exact: true }).click();
  await page
    .getByText(/checkpoint/)
    .first()
    .waitFor();
  assert.deepEqual(errors, []);
  await page.close();
}

async function assertFolderWorks(folder, page = "") {
  const server = await serveFolders({ "/under/a/prefix/": folder });
  await assertWorks(`${server.url}under/a/prefix/${page}`).finally(() => server.close());
}

test("the tarball has the product, the proxy's sources and the licences, and nothing else", () => {
  for (const path of [
    "dist/browser/tracelane.wasm",
    "dist/browser/report.html",
    "dist/site/index.html",
    "proxy/CMakeLists.txt",
    "proto/profiler_service.proto",
    "LICENSE",
  ]) {
    assert.ok(paths.includes(path), path);
  }
  assert.deepEqual(
    paths.filter((path) => !/^(dist|docs|proto|proxy)\/|^[^/]+$/.test(path)),
    [],
  );
  const licenses = fs.readFileSync(join(installed, "dist/THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of [
    "Protocol Buffers",
    "zlib",
    "Emscripten",
    "lit-html",
    "chart.js",
    "hyparquet-writer",
  ]) {
    assert.match(licenses, new RegExp(`^===== ${name}.*\n\n.`, "m"));
  }
  for (const path of paths.filter((path) => /\.(js|wasm|txt|ts)$/.test(path))) {
    const text = fs.readFileSync(join(installed, path), "latin1");
    assert.ok(!text.includes(".cache/tracelane/builds"), `${path} names the folder of its build`);
  }
});

test("publint is clean", () => tool("publint", "run", tarball, "--strict"));

test("attw is clean", () =>
  // The other entries are assets to point at, not modules to import.
  tool(
    "attw",
    tarball,
    "--profile",
    "esm-only",
    "--exclude-entrypoints",
    "worker.js",
    "report.html",
    "tracelane.wasm",
    "tracelane-sql.wasm",
  ));

for (const [module, resolution] of [
  ["nodenext", "nodenext"],
  ["esnext", "bundler"],
]) {
  test(`a strict TypeScript consumer compiles (${resolution})`, () =>
    tool(
      "tsc",
      "consumer.ts",
      "--strict",
      "--noEmit",
      "--target",
      "es2022",
      "--skipDefaultLibCheck",
      "--module",
      module,
      "--moduleResolution",
      resolution,
    ));
}

test("importing starts nothing and needs no DOM, by either condition", () => {
  const browserEntries = ["index", "viewer", "capture", "routes"].map(
    (name) => `./node_modules/tracelane/dist/browser/${name}.js`,
  );
  const entries = [
    "tracelane",
    "tracelane/viewer",
    "tracelane/capture",
    "tracelane/routes",
    ...browserEntries,
  ];
  const script = `
    const started = [];
    process.on("worker", () => started.push("worker"));
    globalThis.fetch = WebAssembly.compile = () => started.push("loading");
    for (const entry of ${JSON.stringify(entries)}) await import(entry);
    process.on("exit", () => console.log(JSON.stringify([started, typeof customElements])));`;
  const output = succeeds(process.execPath, ["--input-type=module", "--eval", script]);
  assert.deepEqual(JSON.parse(output), [[], "undefined"]);
});

test("a Node script opens a profile and exports it", () => {
  const script = `import { open } from "tracelane";
    const trace = await open(${JSON.stringify(run)});
    const parquet = await new Response(trace.export({ format: "parquet" })).text();
    console.log(trace.info.events, parquet.slice(0, 4));`;
  fs.writeFileSync(join(project, "script.js"), script);
  assert.equal(succeeds(process.execPath, ["script.js"]), "3355 PAR1\n");
});

test("the command analyses and serves with no compiler on PATH", async (t) => {
  const cli = join(project, "node_modules/.bin/tracelane");
  assert.match(succeeds(cli, ["--version"]), /^\d+\.\d+/);
  const options = { cli, cwd: project, env: { PATH: dirname(cli) } };
  assert.match(JSON.stringify(await cliJson(["explain", run, "--json"], options)), /checkpoint/);

  const server = startCli(["serve", join(run, "host0.xplane.pb"), "--port", "0"], options);
  t.after(() => server.stop());
  const page = await browser.newPage();
  await page.goto((await server.waitFor(/http:\S+/))[0]);
  await page.waitForFunction(
    () => document.querySelector("trace-lane").trace?.info.events === 3355,
  );
  await page.close();
});

test("a plain page with an import map", () => {
  const folder = "./node_modules/tracelane/dist/browser";
  const imports = { tracelane: `${folder}/index.js`, "tracelane/viewer": `${folder}/viewer.js` };
  const map = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  const html = fs.readFileSync(join(project, "index.html"), "utf8");
  fs.writeFileSync(join(project, "plain.html"), html.replace("<title>", `${map}<title>`));
  return assertFolderWorks(project, "plain.html");
});

const viteConfig = { root: project, configFile: false, logLevel: "error" };

test("Vite in development", async (t) => {
  const server = await vite.createServer({
    ...viteConfig,
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  t.after(() => server.close());
  await server.listen();
  await assertWorks(server.resolvedUrls.local[0]);
});

test("a Vite build", async () => {
  await vite.build({ ...viteConfig, base: "./", build: { outDir: "vite-out" } });
  await assertFolderWorks(join(project, "vite-out"));
});

test("a webpack build", async () => {
  const path = join(project, "webpack-out");
  const stats = await promisify(webpack)({
    mode: "production",
    context: project,
    entry: "./main.js",
    output: { path },
    optimization: { minimize: false },
    performance: false,
  });
  assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
  // webpack's chunks are classic scripts.
  const html = fs.readFileSync(join(project, "index.html"), "utf8");
  fs.writeFileSync(join(path, "index.html"), html.replace('type="module"', "defer"));
  await assertFolderWorks(path);
});

test("the proxy that it carries needs only the C library, and another is built where it fails", async (t) => {
  const carried = join(
    installed,
    "dist/proxy",
    `${process.platform}-${process.arch}`,
    "tracelane-proxy",
  );
  const outside = [...succeeds("ldd", [carried]).matchAll(/(\S+) => (\S+)/g)]
    .filter(([, , path]) => !path.startsWith(dirname(carried)))
    .map(([, name]) => name);
  assert.deepEqual(
    outside.filter((name) => !/^lib(c|m|dl|rt|pthread|resolv)\.so|ld-linux/.test(name)),
    [],
  );

  const { address } = await startMock(t, {
    Profile: () => ({ xspace: fs.readFileSync(join(run, "host0.xplane.pb")) }),
  });
  const cli = join(installed, "dist/node/cli.js");
  const capture = (env) =>
    cliJson(["capture", address, "--logdir", tempDir(), "--json"], { cli, env });
  assert.equal((await capture({ PATH: "", XDG_CACHE_HOME: tempDir() })).state, "done");
  fs.writeFileSync(carried, "for another machine");
  const bare = { PATH: "", XDG_CACHE_HOME: tempDir() };
  const { status, stderr } = await startCli(["monitor", address], { cli, env: bare }).exited;
  assert.equal(status, 1);
  assert.match(stderr, /Missing: cmake[^]*apt-get install[^]*TRACELANE_PROXY/);
  ensureLibraries("proxy");
  assert.equal((await capture({})).state, "done");
});
