/** The plugin's way to capture: one request that stays open until the profile is saved. */

import { describeMissingData } from "../capture/remote-capture.js";
import type { CaptureOptions } from "../capture/types.js";
import { type Context, isTrue, numberParameter } from "./context.js";

function captureOptions(query: URLSearchParams, isOld: boolean): CaptureOptions {
  const list = (name: string) => (query.get(name) ?? "").split(/[\s,]+/).filter(Boolean);
  if (isTrue(query, "is_tpu_name")) {
    throw new Error("TPU names are not resolved. Give the address of the TPU's profiler instead.");
  }
  return {
    targets: list("service_addr"),
    workers: list("worker_list"),
    durationMs: numberParameter(query, "duration") ?? 1000,
    delayMs: numberParameter(query, "delay"),
    hostTracerLevel: numberParameter(query, "host_tracer_level"),
    deviceTracerLevel: numberParameter(query, "device_tracer_level"),
    pythonTracerLevel: numberParameter(query, "python_tracer_level"),
    datasetOps: !isOld || isTrue(query, "include_dataset_ops"),
    attempts: (numberParameter(query, "num_retry") ?? 0) + 1,
  };
}

export async function captureProfile({ options, isOld }: Context, query: URLSearchParams) {
  try {
    if (!options.capture) throw new Error("Capturing is turned off here.");
    const capture = await options.capture.start(captureOptions(query, isOld));
    const { state, run, hosts } = await capture.wait();
    const remarks = hosts.flatMap((host) => {
      const missing = describeMissingData(host);
      return missing ? `${host.target}: ${missing}` : [];
    });
    if (state !== "done") throw new Error(remarks.join("\n"));
    return Response.json({ result: [`Captured the run ${run}.`, ...remarks].join("\n") });
  } catch (error) {
    return Response.json({ error: (error as Error).message }, { status: isOld ? 200 : 500 });
  }
}
