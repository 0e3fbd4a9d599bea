import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folders = [];
process.once("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new, empty folder that is removed when the test file ends. */
export function tempDir() {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), "tracelane-test-"))));
  return folders.at(-1);
}
