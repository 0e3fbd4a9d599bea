/** Environments from conda-forge, kept in the cache. */

import { readdirSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./paths.mjs";
import { run, say, ScriptError, which } from "./process.mjs";

/** The conda client on PATH, or null. */
export function condaClient() {
  return which("micromamba") ?? which("mamba") ?? which("conda");
}

/**
 * Whether a prefix holds each of the packages. An interrupted install leaves some out.
 * @param {string} prefix
 * @param {string[]} specs
 */
function holds(prefix, specs) {
  const folder = join(prefix, "conda-meta");
  const records = existsSync(folder) ? readdirSync(folder) : [];
  const names = records.map((record) => record.split("-").slice(0, -2).join("-"));
  return specs.every((spec) => names.includes(spec.replace(/[=<>].*/, "")));
}

/**
 * The prefix of the named environment, which is created if need be.
 * @param {string} name
 * @param {string[]} specs
 */
export function ensureCondaEnvironment(name, specs) {
  const prefix = join(cache, name);
  if (holds(prefix, specs)) return prefix;
  const args = ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...specs];
  const client = condaClient();
  if (!client) {
    const command = args.map((arg) => (arg.includes("*") ? `'${arg}'` : arg)).join(" ");
    throw new ScriptError(`${name} needs a conda client. Install one, then: micromamba ${command}`);
  }
  say(`Installing ${specs.join(", ")} from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  run(client, args, { quiet: true });
  return prefix;
}

const frameworks = {
  jax: ["jax", "jaxlib=*=cpu*"],
  pytorch: ["pytorch-cpu", "numpy"],
  // What users of the Python package have beside it, and a server of buckets.
  "python-users": [
    ...["python=3.12", "pip", "pytest", "pandas", "fsspec", "s3fs", "moto", "flask", "flask-cors"],
    ...["anywidget", "jupyterlab", "tensorboard", "setuptools<81", "pytorch-cpu"],
  ],
  tensorflow: ["tensorflow=2.17.0=cpu*"],
};

/**
 * The path of a Python that has the framework.
 * @param {keyof typeof frameworks} framework
 */
export function ensurePython(framework) {
  return join(ensureCondaEnvironment(framework, frameworks[framework]), "bin/python");
}
