/** Writes a job as the JSON that PyTorch records, with its spacing and its order of events. */

/**
 * @typedef {import("./job.mjs").Site} Site
 * @typedef {import("./job.mjs").Occurrence} Occurrence
 * @typedef {(event: Occurrence) => string} Printer
 */

const PID = 48213;
const FIRST_TS_MICROS = 4_203_669_603_000;

/** PyTorch lists ops, then Python frames, then what CUDA reported, so no thread is in time order. */
const SECTIONS = [
  ["step", "input", "op", "inner", "allocation", "needle", "counter"],
  ["scope", "load"],
  ["launch", "kernel", "collective"],
];

/** @type {(ns: number, baseMicros?: number) => string} */
const micros = (ns, baseMicros = 0) =>
  `${baseMicros + Math.floor(ns / 1000)}.${String(1000 + (ns % 1000)).slice(1)}`;
/** @type {(event: Occurrence) => string} */
const ts = (event) => micros(event.startNs, FIRST_TS_MICROS);
/** @type {(value: unknown) => string} */
const spaced = (value) => JSON.stringify(value).replaceAll(",", ", ");
/** @type {(lane: import("./job.mjs").Lane) => string} */
const placeOf = ({ id, device }) =>
  device === null ? `"pid": ${PID}, "tid": ${PID + id}` : `"pid": ${device}, "tid": ${id}`;

/** @type {(site: Site) => Printer} */
function printerOf({ role, name, lane, op, device, id }) {
  const place = placeOf(lane);
  /** @type {(category: string, label: string, args: Printer) => Printer} */
  const slice = (category, label, args) => {
    const head = `  {\n    "ph": "X", "cat": "${category}", "name": "${label}", ${place},\n    "ts": `;
    return (event) =>
      `${head}${ts(event)}, "dur": ${micros(event.durationNs)},\n    "args": {\n      ${args(event)}\n    }\n  },\n`;
  };
  /** @type {(printer: Printer, phase: string, tail?: string) => Printer} */
  const withFlow =
    (printer, phase, tail = "") =>
    (event) =>
      `${printer(event)}  {\n    "ph": "${phase}", "id": ${event.value}, ${place}, "ts": ${ts(event)},\n    "cat": "ac2g", "name": "ac2g"${tail}\n  },\n`;
  /** @type {(inputs?: string) => Printer} */
  const opArgs =
    (inputs = "") =>
    ({ value }) =>
      `"External id": ${value},"Record function id": 0, ${inputs}"Ev Idx": ${value}`;
  /** @type {Printer} */
  const kernelArgs = ({ value }) =>
    `"External id": ${value}, "queued": 0, "device": ${device}, "context": 1, "stream": ${lane.id}, "correlation": ${value}, "registers per thread": 64, "shared memory": 0, "blocks per SM": 3.878788, "warps per SM": 31.030304, "grid": [${op?.shapes[0]?.[0] ?? 16}, 1, 1], "block": [256, 1, 1], "est. achieved occupancy %": 48`;

  switch (role) {
    case "step":
      return (event) => slice("user_annotation", `ProfilerStep#${event.value}`, opArgs())(event);
    case "input":
      return slice(
        "user_annotation",
        "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__",
        opArgs(),
      );
    case "op":
    case "inner": {
      const shapes = op?.shapes ?? [];
      const types = spaced(shapes.map(() => "c10::BFloat16"));
      const strides = spaced(shapes.map(([, columns]) => [columns, 1]));
      const inputs = `"Concrete Inputs": ["", ""], "Input type": ${types}, "Input Strides": ${strides}, "Input Dims": ${spaced(shapes)}, `;
      return slice("cpu_op", `aten::${role === "op" ? op?.operation : name}`, opArgs(inputs));
    }
    case "scope":
    case "load": {
      const label = role === "scope" ? `nn.Module: ${name}` : `data/loader.py(41): ${name}`;
      return slice(
        "python_function",
        label,
        ({ startNs }) => `"Python parent id": ${id}, "Python id": ${Math.floor(startNs / 1000)}`,
      );
    }
    case "launch":
      return withFlow(
        slice(
          "cuda_runtime",
          name,
          ({ value }) => `"External id": ${value}, "cbid": 211, "correlation": ${value}`,
        ),
        "s",
      );
    case "kernel":
      return withFlow(slice("kernel", name, kernelArgs), "f", `, "bp": "e"`);
    case "collective":
      return slice("kernel", name, kernelArgs);
    case "allocation":
      return (event) =>
        `  {\n    "ph": "i", "cat": "cpu_instant_event", "s": "t", "name": "[memory]",\n    ${place},\n    "ts": ${ts(event)},\n    "args": {\n      "Total Reserved": 4294967296, "Total Allocated": ${event.value * 64}, "Bytes": ${event.value}, "Addr": ${139_872_000_000_000 + event.value}, "Device Id": ${device}, "Device Type": 1\n    }\n  },\n`;
    case "counter":
      return (event) =>
        `  {"ph": "C", "name": "${name}", ${place}, "ts": ${ts(event)}, "args": {"watts": ${event.value}}},\n`;
    default:
      return slice("user_annotation", name, opArgs());
  }
}

/**
 * @param {import("./job.mjs").Job} job
 * @param {number} host
 * @param {(event: Occurrence, entryCount: number) => void} onEvent
 */
export function* pytorchChunks(job, host, onEvent) {
  const gpus = job.devices.map(({ index }) => ({ id: index, name: "NVIDIA H100", numSms: 132 }));
  yield `{\n  "schemaVersion": 1,\n  "deviceProperties": ${spaced(gpus)},\n`;
  yield `  "distributedInfo": {"backend": "nccl", "rank": ${host}},\n  "traceEvents": [\n`;
  for (const roles of SECTIONS) {
    /** @type {(Printer | null)[]} */
    const printers = [];
    for (const step of job.steps()) {
      let text = "";
      for (const event of step) {
        const { id, role } = event.site;
        if (printers[id] === undefined)
          printers[id] = roles.includes(role) ? printerOf(event.site) : null;
        const printer = printers[id];
        if (!printer) continue;
        text += printer(event);
        onEvent(event, role === "launch" || role === "kernel" ? 2 : 1);
      }
      yield text;
    }
  }
  const names = job.lanes.map((lane) => {
    const name = lane.device === null ? lane.name : `stream ${lane.id}`;
    return `  {"name": "thread_name", "ph": "M", ${placeOf(lane)}, "args": {"name": "${name}"}}`;
  });
  yield `${names.join(",\n")}\n  ],\n  "baseTimeNanoseconds": 1743521598000000000\n}\n`;
}
