/**
 * Large gzip files are inflated on a second thread, by the platform's own zlib, while the engine
 * decodes. That inflater cannot repair or explain, so at anything unusual the load starts again
 * with the engine's.
 */

import { TracelaneError } from "../../errors.js";
import type { InputFile } from "../../protocol.js";
import { inflateElsewhere } from "./inflate.browser.js";

/** Below this, starting a thread costs more than it saves. */
const SMALLEST_FILE_BYTES = 1 << 20;
/** Past this, the engine's own limit on expansion must decide. */
const HIGHEST_RATIO = 200;

export class ShortcutFailed extends Error {}

export function isWorthShortcut({ sizeBytes }: InputFile): boolean {
  return sizeBytes !== null && sizeBytes >= SMALLEST_FILE_BYTES;
}

export async function* inflated(
  file: InputFile,
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let allowedBytes = (file.sizeBytes ?? 0) * HIGHEST_RATIO;
  try {
    for await (const bytes of inflateElsewhere(chunks)) {
      if ((allowedBytes -= bytes.length) < 0) throw new Error("The file expands too far.");
      yield bytes;
    }
  } catch (cause) {
    throw cause instanceof TracelaneError ? cause : new ShortcutFailed("", { cause });
  }
}
