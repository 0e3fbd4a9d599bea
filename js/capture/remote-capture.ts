import { TracelaneError } from "../engine/errors.js";
import { type Call, describeFailure, type Transport } from "./transport.js";
import type { Capture, CapturedFile, CaptureStatus, HostStatus, WaitOptions } from "./types.js";

const POLL_INTERVAL_MS = 100;
/** A wait outlasts a gap in the network of this length. The capture goes on meanwhile. */
const OUTAGE_GRACE_MS = 2000;

/** Best first: the later ones are lossy copies where a host has an earlier one. */
const TRACE_SUFFIXES = [".xplane.pb", ".trace", ".trace.json.gz"];

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));

function tracesOf(host: HostStatus, run: string | undefined): CapturedFile[] {
  const files = host.files.filter((file) => file.run === run);
  const bySuffix = TRACE_SUFFIXES.map((suffix) => files.filter((f) => f.name.endsWith(suffix)));
  return bySuffix.find((traces) => traces.length > 0) ?? [];
}

/** The files of a capture's latest run that hold a timeline. */
export function latestTraces({ hosts }: CaptureStatus): CapturedFile[] {
  const runs = hosts.flatMap((host) => host.files.map((file) => file.run));
  const latest = runs.sort((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  return hosts.flatMap((host) => tracesOf(host, latest));
}

/** Where the proxy serves a file of a capture, below its `v1/`. */
export function tracePath({ id }: CaptureStatus, { run, name }: CapturedFile): string {
  return ["captures", id, "files", run, name].map(encodeURIComponent).join("/");
}

/** Why a host has nothing to show here, or null if it has. */
export function describeMissingData(host: HostStatus): string | null {
  if (host.error) return describeFailure(host.error);
  if (!host.remotePath) return null;
  return (
    `The profile was written on the target's own disk, at ${host.remotePath}\n` +
    "Copy it from there, or capture into a logdir that both machines see."
  );
}

export class RemoteCapture implements Capture {
  readonly #transport: Transport;
  status: CaptureStatus;

  constructor(transport: Transport, status: CaptureStatus) {
    this.#transport = transport;
    this.status = status;
  }

  poll(): Promise<CaptureStatus> {
    return this.#update("");
  }

  wait(options?: WaitOptions): Promise<CaptureStatus> {
    return this.#pollUntil(() => false, options);
  }

  stop(): Promise<CaptureStatus> {
    return this.#update("/stop", { body: {} });
  }

  cancel(): Promise<CaptureStatus> {
    return this.#update("/cancel", { body: {} });
  }

  async snapshot(): Promise<CaptureStatus> {
    const { snapshotsRequested } = await this.#update("/snapshot", { body: {} });
    return this.#pollUntil((status) => status.snapshots >= snapshotsRequested);
  }

  async download({ signal }: { signal?: AbortSignal } = {}): Promise<File[]> {
    const traces = latestTraces(this.status);
    if (traces.length === 0) {
      const reasons = this.status.hosts.flatMap((host) => describeMissingData(host) ?? []);
      const message = ["The capture has no profile to download.", ...reasons].join("\n");
      throw new TracelaneError("nothing-captured", message);
    }
    return Promise.all(
      traces.map((file) => {
        const toFile = async (response: Response) => new File([await response.blob()], file.name);
        return this.#transport.read(tracePath(this.status, file), { signal }, toFile);
      }),
    );
  }

  async #update(action: string, call?: Call): Promise<CaptureStatus> {
    const path = `captures/${this.status.id}${action}`;
    const status = await this.#transport.json<CaptureStatus>(path, call);
    // Answers can overtake each other, and an end is final.
    if (this.status.state === "running") this.status = status;
    return this.status;
  }

  async #pollThroughOutage(signal?: AbortSignal): Promise<CaptureStatus> {
    const deadlineMs = Date.now() + OUTAGE_GRACE_MS;
    for (;;) {
      try {
        return await this.#update("", { signal });
      } catch (error) {
        const isOutage = error instanceof TracelaneError && error.code === "proxy-unreachable";
        if (!isOutage || Date.now() > deadlineMs) throw error;
      }
      await pause();
    }
  }

  async #pollUntil(
    isEnough: (status: CaptureStatus) => boolean,
    { onProgress, signal }: WaitOptions = {},
  ): Promise<CaptureStatus> {
    for (;;) {
      const status = await this.#pollThroughOutage(signal);
      onProgress?.(status);
      if (status.state !== "running" || isEnough(status)) return status;
      await pause();
    }
  }
}
