import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { snapshotPath, surfaceLines } from "./surface.mjs";

test("nothing of the public surface has gone or changed", async (t) => {
  const promised = readFileSync(snapshotPath, "utf8").trimEnd().split("\n");
  const present = await surfaceLines();
  const added = present.filter((line) => !promised.includes(line));
  if (added.length > 0) t.diagnostic(`Not in the snapshot yet:\n${added.join("\n")}`);
  assert.deepEqual(
    promised.filter((line) => !present.includes(line)),
    [],
  );
});
