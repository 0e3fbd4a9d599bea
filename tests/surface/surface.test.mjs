import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tempDir } from "../support/temp.mjs";
import { snapshotPath, surfaceLines } from "./surface.mjs";
import { exportedLines } from "./type-lines.mjs";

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

function linesLost(before, after) {
  const paths = [before, after].map((source) => {
    const path = join(tempDir(), "api.d.ts");
    writeFileSync(path, source);
    return path;
  });
  const [promised, present] = exportedLines(paths);
  return promised.filter((line) => !present.includes(line));
}

test("a wider type passes, and a narrower one fails", () => {
  const widenings = [
    ['export type F = "a" | "b";', 'export type F = "a" | "c" | "b";'],
    ['export interface P { kind: "a" }', 'export interface P { kind: "a" | "b"; more: 1 }'],
    ["export interface P { list: { a: 1 }[] }", "export interface P { list: { a: 1; b: 2 }[] }"],
    ["export interface T { f(): void }", "export interface T { f(options?: O): void }"],
    ["export function f(a?: A): void;", "export function f(a?: A & B): void;"],
  ];
  for (const [narrow, wide] of widenings) {
    assert.deepEqual(linesLost(narrow, wide), [], wide);
    assert.notDeepEqual(linesLost(wide, narrow), [], wide);
  }
  const needsMore = ["export function f(): void;", "export function f(a: A): void;"];
  assert.deepEqual(linesLost(...needsMore), ["function f() needs 0"]);
});
