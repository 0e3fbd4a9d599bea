import type { SeekableFile } from "./random-access.js";

/** Only workers have it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A copy is a Blob too, which the browser keeps outside the worker, and on disk if it is large. */
export function openSeekable(direct?: Blob | string): SeekableFile {
  let parts = direct instanceof Blob ? [direct] : [];
  const whole = (): Blob => (parts = parts.length === 1 ? parts : [new Blob(parts)])[0]!;
  return {
    get sizeBytes() {
      return whole().size;
    },
    append: (bytes) => void parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>])),
    read: (offset, sizeBytes) =>
      new Uint8Array(
        new FileReaderSync().readAsArrayBuffer(whole().slice(offset, offset + sizeBytes)),
      ),
    close: () => void (parts = []),
  };
}
