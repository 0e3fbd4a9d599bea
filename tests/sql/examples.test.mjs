/** The Query page's examples. tests/manual runs those of the manual and the guide. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { torchLikeTrace } from "../export/sample.mjs";
import { fixture } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { plantedJobs, smallGridJob } from "./planted-jobs.mjs";
import { opened } from "./support.mjs";

const { EXAMPLES } = await importSource("js/viewer/pages/query/examples.ts");
const traces = await Promise.all(
  [
    fixture("misread/attention.json"),
    fixture("misread/merged-beside"),
    fixture("misread/lost-kernels.json"),
    fixture("recorded/jax-two-hosts"),
    torchLikeTrace(),
    smallGridJob,
    plantedJobs["small kernels"][1],
  ].map((source) => opened(source)),
);

for (const { title, tables, query } of EXAMPLES) {
  test(title, async () => {
    let rowCount = 0;
    for (const trace of traces) {
      const known = await trace.tables();
      const { rows } = await trace.sql(query);
      if (tables.every((name) => known.find((table) => table.name === name).available))
        rowCount += rows.length;
    }
    assert.ok(rowCount > 0);
  });
}
