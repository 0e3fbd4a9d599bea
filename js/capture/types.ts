/** What `tracelane/capture` takes and returns. The same shapes travel as JSON to `tracelane-proxy`. */

export interface CaptureOptions {
  /** Profiler servers, such as `localhost:9999` or `grpc+ssl://host:8466`. */
  targets: readonly string[];
  /** 2000 by default. A continuous capture has none. */
  durationMs?: number;
  delayMs?: number;
  /** 0 off, 1 annotations, 2 also costly ops (the default), 3 all ops. */
  hostTracerLevel?: number;
  /** 0 off, 1 on (the default). */
  deviceTracerLevel?: number;
  /** 0 off (the default), 1 every Python call. */
  pythonTracerLevel?: number;
  /** Both are recorded by default. */
  datasetOps?: boolean;
  hloProtos?: boolean;
  /** Backend settings, such as `tpu_trace_mode`. Numbers must be integers. */
  advancedConfiguration?: Readonly<Record<string, string | number | boolean>>;
  /** Has the one target, a Cloud TPU master, capture these workers. */
  workers?: readonly string[];
  /** Tries per host when the trace is empty or the target is busy or unreachable. 3 by default. */
  attempts?: number;
  /** Record until stopped. Each snapshot, and the stop, saves a run. */
  continuous?: boolean;
}

export type HostPhase = "waiting" | "recording" | "collecting" | "saved" | "failed";

/** Among the codes: `unreachable`, `busy`, `empty-trace`, `unimplemented`, `connection-lost`. */
export interface CaptureFailure {
  code: string;
  message: string;
  /** What to try. */
  advice: string;
}

export interface CapturedFile {
  run: string;
  name: string;
  /** Where the file lies on the proxy's machine. */
  path: string;
  sizeBytes: number;
}

export interface HostStatus {
  target: string;
  /** The stem of the host's file names. */
  name: string;
  phase: HostPhase;
  /** Counts from 1. */
  attempt: number;
  /** Time spent in the current phase. Once the host has ended, its whole time. */
  elapsedMs: number;
  bytes: number;
  files: CapturedFile[];
  /** Set where the target kept the profile on a disk that the proxy cannot see. */
  remotePath: string | null;
  /** Why the host failed, or, while it waits to try again, why the last attempt did. */
  error: CaptureFailure | null;
}

/** A capture is `done` once every host has ended and at least one was saved. */
export type CaptureState = "running" | "done" | "failed" | "cancelled";

export interface CaptureStatus {
  id: string;
  state: CaptureState;
  /** The run's folder name under `plugins/profile`. For a continuous capture, the latest. */
  run: string;
  durationMs: number;
  attempts: number;
  continuous: boolean;
  /** How many snapshots have finished, and how many were asked for. */
  snapshots: number;
  snapshotsRequested: number;
  stopRequested: boolean;
  hosts: HostStatus[];
}

export interface WaitOptions {
  onProgress?: (status: CaptureStatus) => void;
  /** Gives up waiting. The capture goes on. */
  signal?: AbortSignal;
}

export interface Capture {
  /** As of the last call. */
  readonly status: CaptureStatus;
  poll(): Promise<CaptureStatus>;
  /** Polls until the capture ends. A failed capture resolves too: each host carries its error. */
  wait(options?: WaitOptions): Promise<CaptureStatus>;
  /** Ends the recording early and keeps the data so far. */
  stop(): Promise<CaptureStatus>;
  /** Ends the recording and drops its data. */
  cancel(): Promise<CaptureStatus>;
  /** Saves what a continuous capture has recorded since the last one. Resolves once it is saved. */
  snapshot(): Promise<CaptureStatus>;
  /** The profiles of the latest run, one per host, ready for `open()`. */
  download(options?: { signal?: AbortSignal }): Promise<File[]>;
}

export interface MonitorOptions {
  target: string;
  /** The sampling window, 1000 by default. */
  durationMs?: number;
  /** 1 utilization (the default), 2 also device and step details. */
  level?: 1 | 2;
  timestamp?: boolean;
  signal?: AbortSignal;
}

export interface Spread {
  average: number;
  min: number;
  max: number;
}

/** A figure that the server did not measure is `null`. */
export interface MonitorSample {
  text: string;
  matrixUnitUtilizationPercent: number | null;
  deviceIdlePercent: number | null;
  stepTimeMs: Spread | null;
  infeedPercent: Spread | null;
}

export interface RemoteSession {
  id: string;
  tools: string[];
}

export interface ToolDataRequest {
  target: string;
  /** A run's name in the logdir, as `sessions()` or `tracelane serve` lists it. */
  run: string;
  tool: string;
  /** All hosts by default. */
  host?: string;
  parameters?: Readonly<Record<string, string>>;
  signal?: AbortSignal;
}

export interface ProxyInfo {
  logdir: string;
  /** The targets that may be dialled besides those on loopback. */
  allowedTargets: string[];
}

/** Calls reject with a `TracelaneError`, whose message ends with what to try. */
export interface CaptureClient {
  info(): Promise<ProxyInfo>;
  start(options: CaptureOptions): Promise<Capture>;
  /** The running captures and the recent ones, newest first. */
  captures(): Promise<Capture[]>;
  monitor(options: MonitorOptions): Promise<MonitorSample>;
  /** The runs that a `ProfileAnalysis` service holds. */
  sessions(target: string): Promise<RemoteSession[]>;
  toolData(request: ToolDataRequest): Promise<{ format: string; data: Uint8Array }>;
}

export interface ConnectOptions {
  /** Needed from another origin, and where the proxy listens beyond loopback. */
  token?: string;
}

export interface ProxyOptions {
  logdir: string;
  /** The logdir's path on the targets, if it differs there. */
  remoteLogdir?: string;
  /** Targets beyond loopback, and those whose address names key files. */
  allowTargets?: readonly string[];
  /** Called if the proxy has to be built first. */
  onBuild?: () => void;
}

/** A proxy that runs as a child of this process, and ends with it. */
export interface LocalProxy extends CaptureClient {
  readonly url: string;
  readonly token: string;
  /** The path of its executable. */
  readonly program: string;
  /** Resolves when the proxy has ended, for whatever reason. */
  readonly closed: Promise<void>;
  /** Stops the running captures, and resolves once their data is saved. */
  close(): Promise<void>;
}
