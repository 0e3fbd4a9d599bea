/**
 * What `open()` does on every platform. Each case runs in Node and in Chromium, with the package's
 * exports and `url(path)` for a file of the checkout, and gives a value to compare with `expected`.
 */

import { allEvents, bytesOf, chromeTrace, regularTrace, slice } from "../support/traces.mjs";

const MLP = "tests/fixtures/recorded/jax-mlp-train/host0.xplane.pb";
const TWO_HOSTS = [0, 1].map((n) => `tests/fixtures/recorded/jax-two-hosts/host${n}.xplane.pb`);

const fetchBytes = async (url) => bytesOf((await fetch(url)).body);
const failureOf = (promise) =>
  promise.then(
    () => "no failure",
    (error) => error.code ?? String(error),
  );

function streamOf(bytes, chunkBytes) {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at >= bytes.length) controller.close();
      else controller.enqueue(bytes.slice(at, (at += chunkBytes)));
    },
  });
}

async function using(opening, use) {
  const trace = await opening;
  try {
    return await use(trace);
  } finally {
    await trace.close();
  }
}

function padded(bytes) {
  const larger = new Uint8Array(bytes.length + 20).fill(0xff);
  larger.set(bytes, 7);
  return larger.subarray(7, 7 + bytes.length);
}

const sources = {
  "a File": (bytes) => new File([bytes], "any name"),
  "a Blob": (bytes) => new Blob([bytes]),
  "a URL": (_, url) => new URL(url),
  "a URL as text": (_, url) => url,
  "an ArrayBuffer": (bytes) => bytes.buffer,
  "a Uint8Array": (bytes) => bytes,
  "a part of a larger buffer": padded,
  "a stream of small chunks": (bytes) => streamOf(bytes, 997),
  "a stream of one chunk": (bytes) => streamOf(bytes, Infinity),
  "a gzipped stream": (bytes) => streamOf(bytes, 4096).pipeThrough(new CompressionStream("gzip")),
  "a named source": (data) => ({ path: "worker.xplane.pb", data }),
};

/** A trace that is large enough, even gzipped, to be inflated on a second thread. */
export function largeGzip() {
  let state = 1;
  const noise = () => (state = Math.imul(state, 48271) + 11) >>> 0;
  const events = Array.from({ length: 120_000 }, (_, i) => {
    return `{"ph":"X","name":"op","ts":${i + 1},"dur":1,"args":{"a":${noise()},"b":${noise()}}}`;
  });
  const text = new Blob([`[${events.join()}]`]);
  return bytesOf(text.stream().pipeThrough(new CompressionStream("gzip")));
}

export const cases = {
  "opens a large gzip file, also with a further member, junk or a cut": {
    async run({ open }) {
      const whole = await largeGzip();
      const emptyMember = await bytesOf(
        new Blob([]).stream().pipeThrough(new CompressionStream("gzip")),
      );
      const results = [whole.length > 1 << 20];
      for (const parts of [[whole], [whole, emptyMember], [whole, "junk"], [whole.slice(0, -4)]]) {
        const { events, notes } = await using(open(new Blob(parts)), ({ info }) => info);
        results.push([events, ...notes.map(({ code }) => code)]);
      }
      return results;
    },
    expected: [true, [120_000], [120_000], [120_000, "damaged-data"], [120_000, "cut-off"]],
  },
  ...Object.fromEntries(
    Object.entries(sources).map(([kind, make]) => [
      `opens ${kind}, and leaves the caller's bytes alone`,
      {
        async run({ open, url }) {
          const bytes = await fetchBytes(url(MLP));
          const { format, events } = await using(open(make(bytes, url(MLP))), ({ info }) => info);
          return { format, events, sizeBytes: bytes.length };
        },
        expected: { format: "xspace", events: 3355, sizeBytes: 171_745 },
      },
    ]),
  ),

  "opens a list of sources as hosts": {
    async run({ open, url }) {
      const second = new File([await fetchBytes(url(TWO_HOSTS[1]))], "host1.xplane.pb");
      const { hosts } = await using(open([url(TWO_HOSTS[0]), second]), ({ info }) => info);
      return hosts.map(({ name, events }) => [name, events]);
    },
    expected: [
      ["host0", 1522],
      ["host1", 1520],
    ],
  },

  "loads only the hosts asked for": {
    run: ({ open, url }) =>
      using(open(TWO_HOSTS.map(url), { hosts: ["host1"] }), ({ info }) => [
        info.hosts.map(({ name }) => name),
        info.events,
      ]),
    expected: [["host1"], 1520],
  },

  "loads a range with the times of a whole load, from a stream too": {
    run: ({ open }) =>
      using(
        open(streamOf(regularTrace(30_000), 50_000), { startMs: 200.002, endMs: 200.021 }),
        async (trace) => ({
          startsMs: (await allEvents(trace)).map(({ startMs }) => startMs),
          notes: trace.info.notes.map(({ code }) => code),
        }),
      ),
    expected: { startsMs: [200, 200.01, 200.02], notes: ["partial-load"] },
  },

  "reports progress up to the file's size": {
    async run({ open }) {
      const bytes = regularTrace(50_000);
      const reports = [];
      await using(open(new Blob([bytes]), { onProgress: (each) => reports.push(each) }), () => {});
      const loaded = reports.filter(({ phase }) => phase !== "scanning").map((r) => r.loadedBytes);
      const last = reports.at(-1);
      return {
        phases: [...new Set(reports.map(({ phase }) => phase))].slice(-2),
        rises: loaded.every((count, i) => i === 0 || count >= loaded[i - 1]),
        complete: last.loadedBytes === bytes.length && last.totalBytes === bytes.length,
      };
    },
    expected: { phases: ["reading", "indexing"], rises: true, complete: true },
  },

  "refuses a load that was cancelled before it began": {
    run: ({ open }) => failureOf(open(regularTrace(1), { signal: AbortSignal.abort() })),
    expected: "cancelled",
  },

  "cancels a load that waits for its source, and lets go of the source": {
    async run({ open }) {
      const abort = new AbortController();
      let onCancel;
      const released = new Promise((resolve) => (onCancel = () => resolve("released")));
      const stalled = new ReadableStream({
        start: (controller) => controller.enqueue(regularTrace(5000).subarray(0, 100_000)),
        cancel: onCancel,
      });
      const opening = open(stalled, { signal: abort.signal, onProgress: () => abort.abort() });
      return [await failureOf(opening), await released];
    },
    expected: ["cancelled", "released"],
  },

  "keeps a trace whose signal fires after the load": {
    async run({ open }) {
      const abort = new AbortController();
      return using(open(regularTrace(7), { signal: abort.signal }), async (trace) => {
        abort.abort();
        return (await trace.search("op")).total;
      });
    },
    expected: 7,
  },

  "fails with the error of a progress callback that throws": {
    run: ({ open }) =>
      failureOf(
        open(regularTrace(1), {
          onProgress() {
            throw new Error("mine");
          },
        }),
      ),
    expected: "Error: mine",
  },

  "rejects pending and later calls once closed": {
    async run({ open }) {
      const trace = await open(regularTrace(10));
      const pending = failureOf(trace.statistics());
      await trace.close();
      await trace.close();
      return [
        await pending,
        await failureOf(trace.search("op")),
        await failureOf(trace.export().getReader().read()),
      ];
    },
    expected: ["closed", "closed", "closed"],
  },

  "names what is wrong with a source, and opens the next one": {
    async run({ open, url }) {
      const broken = new ReadableStream({ pull: (controller) => controller.error(new Error("x")) });
      const text = new ReadableStream({ pull: (controller) => controller.enqueue("[]") });
      const codes = [];
      for (const source of [url("no/such/file"), broken, text, 42, null, []]) {
        codes.push(await failureOf(open(source)));
      }
      return [...codes, await using(open(regularTrace(3)), ({ info }) => info.events)];
    },
    expected: [
      "fetch-failed",
      "read-failed",
      "read-failed",
      ...Array(3).fill("invalid-argument"),
      3,
    ],
  },

  "refuses a file with a TracelaneError that says where": {
    async run({ open, url, TracelaneError }) {
      const error = await open(url("tests/fixtures/awkward/web-page.xplane.pb")).catch((e) => e);
      return [error instanceof TracelaneError, error.file, error.offset];
    },
    expected: [true, "web-page.xplane.pb", 0],
  },

  "runs out of memory as an ordinary error": {
    run({ open }) {
      const event = (_, i) => slice(String(i).padEnd(1000, "x"), i, 1);
      const bytes = chromeTrace(Array.from({ length: 30_000 }, event));
      return failureOf(open(bytes, { maxMemoryBytes: 20 << 20 }));
    },
    expected: "out-of-memory",
  },

  "refuses wrong arguments and goes on": {
    run: ({ open }) =>
      using(open(regularTrace(3)), (trace) =>
        Promise.all([
          failureOf(trace.event(99)),
          failureOf(trace.view({ startMs: NaN, endMs: 1, pixels: 10 })),
          failureOf(trace.statistics({ tracks: [5] })),
          failureOf(trace.export({ format: "pdf" }).getReader().read()),
          trace.search("OP 1").then(({ total }) => total),
        ]),
      ),
    expected: [...Array(4).fill("invalid-argument"), 1],
  },

  "answers views during a long call, which can be cancelled and made again": {
    async run({ open }) {
      // A path of its own for each event makes the flame graph take many slices of time.
      const count = 200_000;
      const bytes = chromeTrace(Array.from({ length: count }, (_, i) => slice(`op ${i}`, i, 1)));
      return using(open(bytes), async (trace) => {
        const abort = new AbortController();
        const long = failureOf(trace.flameGraph({ signal: abort.signal }));
        const first = await Promise.race([
          long,
          trace.view({ startMs: 0, endMs: 1, pixels: 10 }).then(() => "view"),
        ]);
        abort.abort();
        const moved = trace.align({ method: "manual", host: 0, offsetMs: 0 });
        return [first, await long, (await moved).events, (await trace.flameGraph()).length];
      });
    },
    expected: ["view", "cancelled", 200_000, 200_000],
  },

  "refuses every long call whose signal has fired, and keeps the trace": {
    run: ({ open, diff }) =>
      using(open(regularTrace(3)), async (trace) => {
        const options = { signal: AbortSignal.abort() };
        const plain = ["statistics", "flameGraph", "steps", "stepBreakdown", "tracks", "tools"];
        const calls = [
          ...[...plain, "explain"].map((method) => trace[method](options)),
          ...["search", "distribution", "tool", "toolCsv"].map((name) => trace[name]("x", options)),
          trace.export(options).getReader().read(),
          diff(trace, trace, options),
        ];
        const codes = new Set(await Promise.all(calls.map(failureOf)));
        return [...codes, (await trace.search("op")).total];
      }),
    expected: ["cancelled", 3],
  },

  "reads UTF-16 in chunks that cut its characters, and repairs half a pair": {
    async run({ open }) {
      const name = `${"é😀".repeat(20_000)}\ud83d!\ude00`;
      const text = `\ufeff[{"ph":"X","name":"${name}","ts":1,"dur":1}]`;
      const units = Uint16Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
      return using(open(streamOf(new Uint8Array(units.buffer), 997)), async (trace) => [
        (await trace.event(0)).name === name.toWellFormed(),
        trace.info.notes.map(({ code, count }) => [code, count]),
      ]);
    },
    expected: [true, [["string-repaired", 2]]],
  },

  "demangles C++ names, and leaves others alone": {
    run: ({ open }) =>
      using(open(regularTrace(1)), (trace) =>
        trace.demangle(["_ZN2at6native4gemmIfEEvPT_", "_Z1fPDF16b", "f", "_Z9", "aten::mm"]),
      ),
    expected: ["void at::native::gemm<float>(float*)", "f(__bf16*)", "f", "_Z9", "aten::mm"],
  },

  "gives views that later calls do not disturb": {
    run: ({ open }) =>
      using(open(chromeTrace([slice("a", 0, 1000), slice("b", 2000, 500)])), async (trace) => {
        const { slices, names } = await trace.view({ startMs: 0, endMs: 3, pixels: 300 });
        await trace.view({ startMs: 2, endMs: 3, pixels: 1 });
        return {
          typed: slices.startMs instanceof Float64Array,
          slices: [...slices.name].map((n, i) => [
            names[n],
            slices.startMs[i],
            slices.durationMs[i],
          ]),
        };
      }),
    expected: {
      typed: true,
      slices: [
        ["a", 0, 1],
        ["b", 2, 0.5],
      ],
    },
  },

  "exports each format": {
    run: ({ open, url }) =>
      using(open(url(MLP)), async (trace) => {
        const reopen = async (options) =>
          using(open(await bytesOf(trace.export(options))), ({ info }) => [
            info.format,
            info.events,
          ]);
        const parquet = new TextDecoder().decode(
          await bytesOf(trace.export({ format: "parquet" })),
        );
        return [
          await reopen({ gzip: true }),
          await reopen({ format: "xspace" }),
          parquet.slice(0, 4) + parquet.slice(-4),
        ];
      }),
    expected: [["json", 3355], ["xspace", 3355], "PAR1PAR1"],
  },

  "takes the Wasm module as a URL, as bytes or compiled": {
    async run({ open, url }) {
      const address = url("dist/browser/tracelane.wasm");
      const bytes = await fetchBytes(address);
      const counts = [];
      for (const wasm of [address, bytes, await WebAssembly.compile(bytes)]) {
        counts.push(await using(open(regularTrace(2), { assets: { wasm } }), (t) => t.info.events));
      }
      return counts;
    },
    expected: [2, 2, 2],
  },

  "names the address of a Wasm module that is not there": {
    async run({ open, url }) {
      const wasm = url("moved/tracelane.wasm");
      const { code, message } = await open(regularTrace(1), { assets: { wasm } }).catch((e) => e);
      return [code, message.includes(wasm)];
    },
    expected: ["engine-unavailable", true],
  },

  "rejects every call when the worker crashes": {
    async run({ open, crashingWorker }) {
      const trace = await open(regularTrace(3), { assets: { worker: crashingWorker } });
      const pending = [trace.search("crash now"), trace.statistics(), trace.steps()];
      const codes = await Promise.all(pending.map(failureOf));
      const later = await failureOf(trace.event(0));
      await trace.close();
      return [...codes, later];
    },
    expected: Array(4).fill("worker-crashed"),
  },
};
