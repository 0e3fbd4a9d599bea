/** Each awkward input has its right reading on the command line. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { runCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";

const expected = JSON.parse(readFileSync(fixture("awkward/expected.json"), "utf8"));
const nanos = (micros) => Math.round(micros * 1000);

describe("awkward inputs", { concurrency: 2 }, () => {
  for (const [file, { slices, note, error }] of Object.entries(expected)) {
    test(file, async () => {
      const { status, stdout, stderr } = await runCli(["export", file, "-o", "-"], {
        cwd: fixture("awkward"),
      });
      assert.equal(status, error ? 1 : 0, stderr);
      if (error) {
        assert.equal(stdout, "");
        return assert.match(stderr.replaceAll(file, ""), new RegExp(error.join("|"), "i"));
      }
      const events = JSON.parse(stdout).traceEvents.filter(({ ph }) => ph === "X");
      const zero = events.find(({ name }) => name === slices[0][0]).ts;
      for (const [name, start, duration] of slices) {
        const found = events.filter((event) => event.name === name);
        const times = found.map(({ ts, dur }) => [nanos(ts - zero), nanos(dur)]);
        assert.deepEqual(times, [[nanos(start), nanos(duration)]], name);
      }
      if (note !== null) assert.equal(/^repair /m.test(stderr), note, stderr);
    });
  }
});
