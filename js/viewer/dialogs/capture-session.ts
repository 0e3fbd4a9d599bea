import { connect } from "../../capture/client.js";
import type { Capture, CaptureOptions, CaptureStatus } from "../../capture/types.js";
import { messageOf } from "../../engine/errors.js";
import { Observable } from "../state/observable.js";

/** An element's captures, one at a time. It outlives the dialog, so that closing that loses nothing. */
export class CaptureSession extends Observable {
  phase: "idle" | "starting" | "running" | "fetching" = "idle";
  /** What was last asked for. */
  options: CaptureOptions = { targets: [] };
  status: CaptureStatus | null = null;
  failure = "";

  #capture: Capture | undefined;

  /** Whether the last capture left something for the user to read. */
  get hasTrouble(): boolean {
    if (this.failure !== "") return true;
    if (this.status?.state === "cancelled") return false;
    return this.status?.hosts.some((host) => host.error ?? host.remotePath) ?? false;
  }

  /** Gives the profiles of the hosts that were saved, if any were. */
  async record(proxyUrl: string, options: CaptureOptions): Promise<File[]> {
    this.#set({ phase: "starting", options, status: null, failure: "" });
    try {
      const capture = (this.#capture = await connect(proxyUrl).start(options));
      this.#set({ phase: "running", status: capture.status });
      const { state, hosts } = await capture.wait({
        onProgress: (status) => this.#set({ status }),
      });
      if (state !== "done" || hosts.every((host) => host.files.length === 0)) return [];
      this.#set({ phase: "fetching" });
      return await capture.download();
    } catch (error) {
      this.#set({ failure: messageOf(error) });
      return [];
    } finally {
      this.#set({ phase: "idle" });
    }
  }

  /** `stop` keeps the data so far, and `cancel` drops it. */
  end(how: "stop" | "cancel"): void {
    this.#capture?.[how]().catch((error: unknown) => this.#set({ failure: messageOf(error) }));
  }

  #set(changes: Partial<Pick<CaptureSession, "phase" | "options" | "status" | "failure">>): void {
    Object.assign(this, changes);
    this.notify();
  }
}
