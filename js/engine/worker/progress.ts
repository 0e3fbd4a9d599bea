/** Tells how far a load has come, a few dozen times a second at most. */

import type { Progress } from "../api.js";
import type { InputFile } from "../protocol.js";

const INTERVAL_MS = 40;

type Sized = Pick<InputFile, "sizeBytes"> | undefined;

export class ProgressReporter {
  #phase: Progress["phase"] = "scanning";
  #loadedBytes = 0;
  #reportedAtMs = -Infinity;
  #lateReport: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private files: Sized[],
    private readonly onProgress: (progress: Progress) => void,
  ) {}

  get phase(): Progress["phase"] {
    return this.#phase;
  }

  begin(phase: Progress["phase"], files: Sized[]): void {
    this.#phase = phase;
    this.files = files;
    this.#loadedBytes = 0;
    this.#report();
  }

  readonly onBytes = (count: number): void => {
    this.#loadedBytes += count;
    if (performance.now() - this.#reportedAtMs >= INTERVAL_MS) this.#report();
    // The source may stall after these bytes.
    else this.#lateReport ??= setTimeout(() => this.#report(), INTERVAL_MS);
  };

  /** All is read. */
  end(): void {
    this.#phase = "indexing";
    this.#loadedBytes = this.#totalBytes() ?? this.#loadedBytes;
    this.#report();
  }

  cancel(): void {
    clearTimeout(this.#lateReport);
    this.#lateReport = undefined;
  }

  #totalBytes(): number | null {
    let total = 0;
    for (const file of this.files) {
      if (typeof file?.sizeBytes !== "number") return null;
      total += file.sizeBytes;
    }
    return total;
  }

  #report(): void {
    this.cancel();
    this.#reportedAtMs = performance.now();
    const totalBytes = this.#totalBytes();
    // A scan may pass over a file twice.
    const loadedBytes = Math.min(this.#loadedBytes, totalBytes ?? Infinity);
    this.onProgress({ phase: this.#phase, loadedBytes, totalBytes });
  }
}
