import { connect } from "../../capture/client.js";
import { latestTraces, tracePath } from "../../capture/remote-capture.js";
import type { Capture, CaptureOptions, CaptureStatus } from "../../capture/types.js";
import { messageOf } from "../../engine/errors.js";
import { errorCode } from "./errors.js";
import type { Loader } from "./loader.js";
import { Observable } from "./observable.js";

const RECONNECT_PAUSE_MS = 1000;

/** The running capture of each proxy, for after a reload. A browser may refuse storage, as in a sandboxed frame. */
const runningIds = {
  keyOf: (proxyUrl: string): string => `tracelane.capture ${new URL(proxyUrl, document.baseURI)}`,
  get(proxyUrl: string): string | null {
    try {
      return localStorage.getItem(this.keyOf(proxyUrl));
    } catch {
      return null;
    }
  },
  set(proxyUrl: string, id: string | null): void {
    try {
      if (id === null) localStorage.removeItem(this.keyOf(proxyUrl));
      else localStorage.setItem(this.keyOf(proxyUrl), id);
    } catch {
      // The capture is still followed until the page closes.
    }
  },
};

export type CaptureRequest = CaptureOptions & { snapshotEveryMs?: number };

type Progress = Pick<
  CaptureSession,
  "phase" | "options" | "status" | "failure" | "isOffline" | "ready"
>;

/** An element's captures, one at a time. It outlives the dialog and the page, so that leaving either loses nothing. */
export class CaptureSession extends Observable {
  phase: "idle" | "starting" | "running" = "idle";
  /** What was last asked for. */
  options: CaptureRequest = { targets: [] };
  status: CaptureStatus | null = null;
  failure = "";
  /** The proxy does not answer, and is being tried again. */
  isOffline = false;
  /** A capture that waits for the user's leave to replace the open profile. */
  ready: { run: string; urls: string[] } | null = null;

  readonly #loader: Loader;
  #capture: Capture | undefined;
  #following = new AbortController();
  #opensWhenDone = false;
  #isTakingSnapshot = false;
  #isEnding = false;

  constructor(loader: Loader) {
    super();
    this.#loader = loader;
  }

  /** Whether the last capture left something for the user to read. */
  get hasTrouble(): boolean {
    if (this.failure !== "") return true;
    if (this.status?.state === "cancelled") return false;
    return this.status?.hosts.some((host) => host.error ?? host.remotePath) ?? false;
  }

  async record(proxyUrl: string, request: CaptureRequest): Promise<void> {
    const { snapshotEveryMs, ...options } = request;
    this.#set({ phase: "starting", options: request, status: null, failure: "" });
    const timer = snapshotEveryMs && setInterval(() => this.snapshot(), snapshotEveryMs);
    try {
      await this.#follow(proxyUrl, await connect(proxyUrl).start(options));
    } catch (error) {
      this.#set({ phase: "idle", failure: messageOf(error) });
    }
    clearInterval(timer);
  }

  /** Saves what a continuous capture has recorded since the last one, unless it is doing so. */
  snapshot(): void {
    if (this.phase !== "running" || this.#isEnding || this.#isTakingSnapshot) return;
    this.#isTakingSnapshot = true;
    void this.#capture
      ?.snapshot()
      .catch((error: unknown) => this.#isEnding || this.#set({ failure: messageOf(error) }))
      .finally(() => (this.#isTakingSnapshot = false));
  }

  /** Takes up the capture that this browser left running, if there is one. */
  async resume(proxyUrl: string): Promise<void> {
    const id = runningIds.get(proxyUrl);
    if (id === null) return;
    // A proxy that is away now may be back for the next page.
    const captures = await connect(proxyUrl)
      .captures()
      .catch(() => null);
    if (!captures || this.phase !== "idle") return;
    const capture = captures.find(({ status }) => status.id === id);
    if (!capture) return runningIds.set(proxyUrl, null);
    const { hosts, durationMs, continuous } = capture.status;
    const length = continuous ? { continuous } : { durationMs };
    this.options = { targets: hosts.map(({ target }) => target), ...length };
    await this.#follow(proxyUrl, capture);
  }

  /** Keeps the data so far, and opens it. */
  stop(): void {
    this.#opensWhenDone = this.#isEnding = true;
    this.#set({ failure: "" });
    this.#capture?.stop().catch((error: unknown) => this.#set({ failure: messageOf(error) }));
  }

  /** Drops the data. Where the proxy cannot be told, the page at least stops waiting for it. */
  discard(): void {
    this.#isEnding = true;
    this.#set({ failure: "" });
    this.#capture?.cancel().catch((error: unknown) => {
      this.#set({ failure: messageOf(error) });
      this.detach();
    });
  }

  /** Stops following the capture, which goes on. */
  detach(): void {
    this.#following.abort();
  }

  openReady(): void {
    if (this.ready) void this.#loader.load(this.ready.urls, { title: this.ready.run });
    this.dismissReady();
  }

  dismissReady(): void {
    this.#set({ ready: null });
  }

  /** The user has read how the last capture went. */
  dismissOutcome(): void {
    if (this.phase === "idle") this.#set({ status: null, failure: "" });
  }

  async #follow(proxyUrl: string, capture: Capture): Promise<void> {
    this.#capture = capture;
    this.#opensWhenDone = this.#isEnding = false;
    this.#following = new AbortController();
    runningIds.set(proxyUrl, capture.status.id);
    this.#set({ phase: "running", status: capture.status });
    try {
      const status = await this.#waitThroughOutages(capture, this.#following.signal);
      runningIds.set(proxyUrl, null);
      this.#set({ failure: "" });
      if (status.state === "done") this.#offer(proxyUrl, status);
    } catch (error) {
      if (errorCode(error) !== "cancelled") this.#set({ failure: messageOf(error) });
    }
    this.#set({ phase: "idle", isOffline: false });
  }

  async #waitThroughOutages(capture: Capture, signal: AbortSignal): Promise<CaptureStatus> {
    const onProgress = (status: CaptureStatus): void =>
      this.#set({ status, isOffline: false, ...(this.isOffline && { failure: "" }) });
    for (;;) {
      try {
        return await capture.wait({ signal, onProgress });
      } catch (error) {
        if (errorCode(error) !== "proxy-unreachable") throw error;
      }
      this.#set({ isOffline: true });
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_PAUSE_MS));
    }
  }

  /** The files are opened by their URLs, so that the profile has a link. */
  #offer(proxyUrl: string, status: CaptureStatus): void {
    const base = proxyUrl.replace(/\/?$/, "/v1/");
    const urls = latestTraces(status).map((file) => base + tracePath(status, file));
    if (urls.length === 0) return;
    this.#set({ ready: { run: status.run, urls } });
    const replacesNothing = !this.#loader.current && !this.#loader.loading;
    if (this.#opensWhenDone || replacesNothing) this.openReady();
  }

  #set(changes: Partial<Progress>): void {
    Object.assign(this, changes);
    this.notify();
  }
}
