/** One large JSON file on two threads: a helper parses it, and the load lays out its events. */

import type { FromWorker, InputFile, LoadRequest, Response } from "../../protocol.js";
import { valueOf } from "../../reply.js";
import type { Engine } from "../engine.js";
import { isWorthShortcut, ShortcutFailed } from "../inflate/shortcut.js";
import type { Pass } from "../pass.js";
import { coreCount, startHelper } from "./threads.browser.js";

/** Below this, the wait for the helper to start costs more than it saves. */
const SMALLEST_FILE_BYTES = 96 << 20;
const SMALLEST_GZIPPED_BYTES = 8 << 20;
const PIECES_AHEAD = 8;

export function isWorthRelay(
  { threads }: LoadRequest,
  file: InputFile,
  isGzipped: boolean,
): boolean {
  if (file.direct === undefined) return false;
  if (threads !== undefined) return threads > 1;
  // Inflating takes a core of its own.
  const [cores, bytes] = isGzipped ? [3, SMALLEST_GZIPPED_BYTES] : [2, SMALLEST_FILE_BYTES];
  return coreCount() >= cores && (file.sizeBytes ?? 0) >= bytes;
}

/** The load's side. At anything unusual, the load starts again without it. */
export async function readRelayed(
  { engine, file, onBytes }: Pass,
  wasm: WebAssembly.Module,
  isGzipped: boolean,
): Promise<void> {
  let helper: ReturnType<typeof startHelper> | undefined;
  try {
    engine.value("expectRelay");
    const messages = new ReadableStream<FromWorker>({
      start(queue) {
        helper = startHelper({
          onMessage: (message) => queue.enqueue(message),
          onCrash: (crash) => queue.enqueue({ crash }),
        });
        helper.post({ id: 0, request: { kind: "relay", wasm, file, isGzipped } });
      },
    }).getReader();
    for (;;) {
      const message = (await messages.read()).value!;
      if ("response" in message) {
        valueOf(message.response);
        break;
      }
      if (!("relayed" in message)) throw new Error("The helper stopped.");
      helper?.post({ taken: true });
      if (message.relayed.length > 0) {
        engine.reserve(message.relayed.length).set(message.relayed);
        engine.push(message.relayed.length);
      }
      onBytes(message.readBytes);
    }
    engine.value("endFile");
  } catch (cause) {
    throw new ShortcutFailed("", { cause });
  } finally {
    void helper?.terminate();
  }
}

/** The helper's side. */
export class Relay {
  #piecesAhead = 0;
  #readBytes = 0;
  #resume = () => {};

  constructor(private readonly post: (message: FromWorker, transfer: ArrayBuffer[]) => void) {}

  async run(
    engine: Engine,
    { file, isGzipped }: { file: InputFile; isGzipped: boolean },
    feed: (pass: Pass) => Promise<void> | void,
  ): Promise<Response> {
    engine.value("beginRelay");
    await feed({
      ...{ engine, file, index: 0, isLastPass: true },
      inflatesElsewhere: isGzipped && isWorthShortcut(file),
      onBytes: (count) => (this.#readBytes += count),
      afterPush: () => this.#send(engine),
    });
    engine.value("endFile");
    await this.#send(engine);
    return { reply: JSON.stringify({ value: null }) };
  }

  onTaken(): void {
    this.#piecesAhead--;
    this.#resume();
  }

  async #send(engine: Engine): Promise<void> {
    const relayed = engine.value("relayNext").bytes;
    this.post({ relayed, readBytes: this.#readBytes }, [relayed.buffer]);
    this.#readBytes = 0;
    if (++this.#piecesAhead >= PIECES_AHEAD)
      await new Promise<void>((resolve) => (this.#resume = resolve));
  }
}
