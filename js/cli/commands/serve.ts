import { type Command, InvalidArgumentError, Option } from "commander";
import { collect, parseCount, parsePositiveCount } from "../flags.js";
import { onInterrupts } from "../interrupts.js";
import { print } from "../report.js";
import { DEFAULT_PORT, type ServeOptions } from "../serve/options.js";
import { safeLines } from "../text.js";

const HIGHEST_PORT = 65535;

function parsePort(text: string): number {
  const port = parseCount(text);
  if (port > HIGHEST_PORT) throw new InvalidArgumentError(`It must be ${HIGHEST_PORT} at most.`);
  return port;
}

function parseBasePath(text: string): string {
  const parts = text.split("/").filter(Boolean);
  if (parts.some((part) => !/^[\w.~@-]+$/.test(part) || /^\.+$/.test(part))) {
    throw new InvalidArgumentError("Its parts must be names of letters, digits and . _ ~ @ -");
  }
  return `/${parts.map((part) => `${part}/`).join("")}`;
}

async function run(paths: string[], options: ServeOptions): Promise<void> {
  // Imported here, so that the other commands start without the HTTP libraries.
  const { startServer } = await import("../serve/server.js");
  const server = await startServer(paths, options);
  const interrupted = new Promise<void>((resolve) => onInterrupts(resolve));
  print(server.url);
  console.error(safeLines(`${await server.describe()}\nOpen the URL above. Ctrl-C ends this.`));
  await interrupted;
  await server.close();
}

export function register(program: Command): void {
  const pluginApi = new Option("--plugin-api <version>", "whose shapes to answer in")
    .choices(["current", "old"])
    .default("current");
  const engine = new Option("--engine <place>", "where profiles are decoded; auto: large ones here")
    .choices(["auto", "server", "page"])
    .default("auto");
  program
    .command("serve")
    .description("serve the viewer, with these files open or this logdir listed")
    .argument("[path...]", "profiles, or a logdir")
    .option("--port <n>", `0 picks a free one (default: ${DEFAULT_PORT}, if free)`, parsePort)
    .option("--host <ip>", "where to listen; beyond loopback, a token is needed", "127.0.0.1")
    .option("--base-path <path>", "the prefix of a reverse proxy's requests", parseBasePath, "/")
    .option("--allow-host <name>", "a name that the server is reached by; repeatable", collect)
    .addOption(engine)
    .option("--memory-budget-mib <n>", "for the traces held open", parsePositiveCount, 2048)
    .optionsGroup("Capturing:")
    .option("--allow-target <address>", "a target beyond loopback; repeatable", collect)
    .option("--remote-logdir <dir>", "the logdir's path on the targets, if it differs")
    .option("--no-capture", "turn capturing off")
    .optionsGroup("The profile plugin's routes:")
    .addOption(pluginApi)
    .option("--analysis-service <address>", "forward streaming trace requests to it")
    .action(run);
}
