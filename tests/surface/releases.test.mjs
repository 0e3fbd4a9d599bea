/** What earlier releases wrote must always open. */

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { open } from "tracelane";
import { launchChromium } from "../support/chromium.mjs";
import { queryDuckDb } from "../support/duckdb.mjs";
import { fixture, root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { tempDir } from "../support/temp.mjs";

for (const release of readdirSync(fixture("releases"))) {
  const folder = fixture("releases", release);
  const { events, sample, link, view, marks } = JSON.parse(
    readFileSync(join(folder, "expected.json")),
  );

  describe(release, () => {
    for (const file of ["export.json.gz", "export.xplane.pb"]) {
      test(file, async (t) => {
        const trace = await open(join(folder, file));
        t.after(() => trace.close());
        assert.equal(trace.info.events, events);
        assert.deepEqual(
          trace.info.notes.filter(({ kind }) => kind === "repair"),
          [],
        );
        const { hits } = await trace.search(sample.name);
        const { name, durationPs } = await trace.event(hits[0].id);
        assert.deepEqual({ name, durationPs }, sample);
      });
    }

    test("export.parquet can be queried together with one of today", async (t) => {
      const trace = await open(join(folder, "export.xplane.pb"));
      t.after(() => trace.close());
      const today = join(tempDir(), "today.parquet");
      await writeFile(today, trace.export({ format: "parquet" }));
      const [both] = await queryDuckDb(
        `SELECT count(*) AS count, list(duration_ps::VARCHAR) FILTER (name = '${sample.name}') AS durations
         FROM read_parquet(['export.parquet', '${today}'])`,
        folder,
      );
      assert.deepEqual(both, {
        count: BigInt(2 * events),
        durations: [sample.durationPs, sample.durationPs],
      });
    });

    async function checkView(t, url) {
      const browser = await launchChromium();
      t.after(() => browser.close());
      const page = await browser.newPage();
      page.setDefaultTimeout(120_000);
      await page.goto(url);
      await page.waitForFunction(() => document.querySelector("trace-lane")?.selection);
      const shown = await page.locator("trace-lane").evaluate(({ range, selection, state }) => {
        const { search, pins, marks } = state;
        return { range, selected: selection.event.name, search, pins, marks };
      });
      assert.deepEqual(shown, { ...view, marks });
    }

    test("a link to a view", async (t) => {
      const server = await serveFolders({ "/release/": folder, "/": join(root, "dist/site") });
      t.after(() => server.close());
      await checkView(t, server.url + link);
    });

    // A whole report has other people's code in it, so only the report's own part is kept.
    const reportPart = join(folder, "report-part.html");
    if (!existsSync(reportPart)) return;
    test("what a report holds, in today's viewer", async (t) => {
      const template = readFileSync(join(root, "dist/browser/report.html"), "utf8");
      const path = join(tempDir(), "report.html");
      await writeFile(
        path,
        template.replace("<!--report-->", () => readFileSync(reportPart, "utf8")),
      );
      await checkView(t, pathToFileURL(path).href);
    });
  });
}
