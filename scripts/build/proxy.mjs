/** The proxy with the libraries that it needs, so that it runs where none of them is installed. */

import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { dist } from "../setup/paths.mjs";
import { outputOf, run, say, ScriptError, which } from "../setup/process.mjs";
import { compile, configureCarriedProxy } from "./cmake.mjs";

const PROGRAM = "tracelane-proxy";
/** Every Linux has its own, which must match its loader. */
const C_LIBRARY = /^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv))\.so/;

/** @param {string} program */
function librariesOf(program) {
  const listing = outputOf("ldd", [program]);
  if (listing === null || listing.includes("not found"))
    throw new ScriptError(`Could not find the libraries of ${program}`);
  const paths = [...listing.matchAll(/=> (\/.*) \(0x/g)].map(([, path]) => String(path));
  return paths.filter((path) => !C_LIBRARY.test(basename(path)));
}

/**
 * The package that a library came in, and its licence's files.
 * @type {(library: string) => [string, string[]]}
 */
function licenseOf(library) {
  const real = fs.realpathSync(library);
  const records = join(dirname(real), "../conda-meta");
  for (const name of fs.existsSync(records) ? fs.readdirSync(records) : []) {
    const record =
      name.endsWith(".json") && JSON.parse(fs.readFileSync(join(records, name), "utf8"));
    if (!record || !record.files.includes(`lib/${basename(real)}`)) continue;
    const folder = join(record.extracted_package_dir, "info/licenses");
    const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
    const files = entries.map((entry) => join(folder, String(entry)));
    return [
      `${record.name} (${record.license})`,
      files.filter((file) => fs.statSync(file).isFile()),
    ];
  }
  const owner = outputOf("dpkg-query", ["-S", `*/${basename(real)}`])?.split(":")[0];
  const copyright = `/usr/share/doc/${owner}/copyright`;
  return [owner ?? basename(real), fs.existsSync(copyright) ? [copyright] : []];
}

export function buildProxy() {
  if (process.platform !== "linux") return say("The first capture will build the proxy");
  const built = join(compile(configureCarriedProxy()), PROGRAM);
  const folder = join(dist, "proxy", `${process.platform}-${process.arch}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(join(folder, "lib"), { recursive: true });
  const libraries = librariesOf(built);
  fs.copyFileSync(built, join(folder, PROGRAM));
  for (const library of libraries) fs.copyFileSync(library, join(folder, "lib", basename(library)));
  if (which("strip")) {
    const copies = libraries.map((library) => join("lib", basename(library)));
    run("strip", [PROGRAM, ...copies], { cwd: folder });
  }

  const sections = [...new Map(libraries.map(licenseOf))].map(([title, files]) =>
    [`===== ${title} =====`, ...files.map((file) => fs.readFileSync(file, "utf8"))].join("\n\n"),
  );
  fs.writeFileSync(join(folder, "THIRD-PARTY-LICENSES.txt"), sections.join("\n"));
}
