import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { open } from "tracelane";
import { sample, torchTrace, writeProfile } from "./support/traces.mjs";
import { useSite } from "./support/viewer-page.mjs";

const site = useSite();

async function exported(viewer, choices) {
  await viewer.button("Export").click();
  for (const [name, label] of Object.entries(choices)) {
    await viewer.page.getByRole("combobox", { name }).selectOption({ label });
  }
  const file = await viewer.download(viewer.button("Download"));
  await viewer.page.getByRole("dialog").waitFor({ state: "detached" });
  return file;
}

test("the view of a pinned track downloads as gzipped JSON", async (t) => {
  const viewer = await site.open(t, writeProfile("torch.json", torchTrace()));
  await viewer.show(10, 20);
  await viewer.button("Pin stream 7").click();
  const choices = { Time: "The view (10 ms)", Tracks: "Pinned (1 track)" };
  const { name, bytes } = await exported(viewer, choices);
  assert.equal(name, "torch-export.trace.json.gz");
  const slices = JSON.parse(gunzipSync(bytes)).traceEvents.filter(({ ph }) => ph === "X");
  assert.deepEqual(
    slices.map(({ name, dur }) => [name, dur]),
    [
      ["gemm_kernel", 4000],
      ["relu_kernel", 510],
    ],
  );
});

test("one host downloads as an XSpace that reads back, and all as Parquet", async (t) => {
  const viewer = await site.open(
    t,
    [0, 1].map((host) => sample("jax-two-hosts", host)),
  );
  const trace = await open(
    (await exported(viewer, { Format: "XSpace", Tracks: "Host host1" })).bytes,
  );
  t.after(() => trace.close());
  assert.deepEqual([trace.info.format, trace.info.events], ["xspace", 1520]);

  const { bytes } = await exported(viewer, { Format: "Parquet, one row per event" });
  assert.deepEqual([bytes.subarray(0, 4), bytes.subarray(-4)].map(String), ["PAR1", "PAR1"]);
  assert.ok(bytes.length > 3042);
});
