import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };

const commands = "serve info explain top search tool diff export capture monitor".split(" ");

export async function createProgram(): Promise<Command> {
  const program = new Command("tracelane")
    .description("View, analyse and compare JAX, TensorFlow and PyTorch profiles.")
    .version(manifest.version)
    .showHelpAfterError("Add --help to see how to call it.")
    .exitOverride();
  for (const name of commands) {
    try {
      const module = (await import(`./commands/${name}.ts`)) as { register(to: Command): void };
      module.register(program);
    } catch (error) {
      if (!String(error).includes("Module not found in bundle")) throw error;
    }
  }
  return program;
}
