/** Writes what PyTorch's profiler would record of a small program. Times are in microseconds. */

import { chromeTrace } from "../../support/traces.mjs";

export const H100 = { name: "NVIDIA H100 80GB HBM3", numSms: 132, warpSize: 32 };
export const MI300X = { name: "AMD Instinct MI300X", numSms: 304, warpSize: 64 };
export const ELEMENTWISE = "void at::native::vectorized_elementwise_kernel<4, add>";
export const HALF_GEMM = "nvjet_tst_128x128";

const HOST = 100;
const BACKWARD_THREAD = 101;

export function inputs(type, ...dims) {
  return { "Input Dims": dims, "Input type": dims.map(() => type) };
}

export class Recorder {
  events = [
    { ph: "M", name: "process_name", pid: HOST, args: { name: "python" } },
    { ph: "M", name: "process_name", pid: 0, args: { name: "GPU 0" } },
  ];
  now = 1000;
  #thread = HOST;
  #correlation = 0;
  #streamEnds = new Map();
  #steps = 0;

  constructor(device = H100) {
    this.device = device;
  }

  span(cat, name, body = () => {}, args = {}) {
    const event = { ph: "X", cat, name, pid: HOST, tid: this.#thread, ts: this.now++, args };
    this.events.push(event);
    body();
    event.dur = ++this.now - event.ts;
    this.now++;
  }

  frame = (name, body) => this.span("python_function", name, body);
  module = (name, body) => this.frame(`nn.Module: ${name}`, body);
  scope = (name, body) => this.span("user_annotation", name, body);
  op = (name, args, body) => this.span("cpu_op", name, body, args);

  /** A call of the runtime. It gives its correlation. */
  call(name, args = {}) {
    const correlation = ++this.#correlation;
    this.span("cuda_runtime", name, undefined, { correlation, ...args });
    return correlation;
  }

  run(correlation, name, dur, { stream = 7, cat = "kernel", ...args } = {}) {
    const ts = Math.max(this.now, this.#streamEnds.get(stream) ?? 0);
    this.#streamEnds.set(stream, ts + dur);
    args = { correlation, device: 0, stream, ...args };
    this.events.push({ ph: "X", cat, name, pid: 0, tid: stream, ts, dur, args });
  }

  kernel(name, dur, more) {
    this.run(this.call("cudaLaunchKernel"), name, dur, more);
  }

  copy(name, dur) {
    this.run(this.call("cudaMemcpyAsync"), name, dur, { cat: "gpu_memcpy" });
  }

  /** An op that launches one kernel. */
  compute(op, args, kernel, dur, more) {
    this.op(op, args, () => this.kernel(kernel, dur, more));
  }

  backward(body) {
    this.#thread = BACKWARD_THREAD;
    body();
    this.#thread = HOST;
  }

  /** The backward op of the forward op with that sequence number. */
  gradient(sequence, body, forwardThread = 1) {
    const args = { "Sequence number": sequence, "Fwd thread id": forwardThread };
    this.op("autograd::engine::evaluate_function: Backward0", args, () =>
      this.op("Backward0", args, body),
    );
  }

  /** It ends by waiting for the device. */
  step(body, name = `ProfilerStep#${this.#steps++}`) {
    this.scope(name, () => {
      body();
      const wait = () => (this.now = Math.max(this.now, ...this.#streamEnds.values()));
      this.span("cuda_runtime", "cudaDeviceSynchronize", wait, {
        correlation: ++this.#correlation,
      });
    });
  }

  steps(count, body) {
    for (let i = 0; i < count; i++) this.step(() => body(i));
    return this;
  }

  get bytes() {
    return chromeTrace(this.events, { deviceProperties: [{ id: 0, ...this.device }] });
  }
}

/** The arguments of a forward op. */
export function forward(sequence) {
  return { "Sequence number": sequence, "Fwd thread id": 0 };
}

/** A PyTorch job with no device. */
export function cpuJob(step, steps = 6) {
  const r = new Recorder();
  for (let i = 0; i < steps; i++) r.scope(`ProfilerStep#${i}`, () => step(r, i));
  return chromeTrace(r.events.filter(({ pid }) => pid !== 0));
}
