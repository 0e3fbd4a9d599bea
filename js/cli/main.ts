#!/usr/bin/env node
import { CommanderError } from "commander";
import { TracelaneError } from "../engine/index.js";
import { createProgram } from "./program.js";
import { describeError } from "./report.js";

const FAILED = 1;
const WRONG_CALL = 2;

function exitStatusOf(error: unknown): number {
  // Commander has already printed the help, the version or what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
  console.error(describeError(error));
  const code = error instanceof TracelaneError && error.code;
  return code === "invalid-argument" || code === "invalid-query" ? WRONG_CALL : FAILED;
}

// A reader such as `head` closes the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? process.exitCode : exitStatusOf(error));
});
process.stderr.on("error", () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = exitStatusOf(error);
}
