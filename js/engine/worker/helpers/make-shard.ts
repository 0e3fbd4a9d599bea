/** A helper's whole job. */

import type { Request, Response } from "../../protocol.js";
import type { Engine } from "../engine.js";
import { isWorthShortcut } from "../inflate/shortcut.js";
import type { Pass } from "../pass.js";

const PIECE_BYTES = 1 << 20;

/** Fresh memory costs more than the copying, so the pieces of earlier shards are filled again. */
function piecesOf(frames: Iterable<Uint8Array>, spare: ArrayBuffer[]): Uint8Array<ArrayBuffer>[] {
  const pieces = [];
  let piece = new Uint8Array(0);
  let usedBytes = 0;
  for (let frame of frames) {
    while (frame.length > 0) {
      if (usedBytes === piece.length) {
        pieces.push((piece = new Uint8Array(spare.pop() ?? new ArrayBuffer(PIECE_BYTES))));
        usedBytes = 0;
      }
      const part = frame.subarray(0, piece.length - usedBytes);
      piece.set(part, usedBytes);
      usedBytes += part.length;
      frame = frame.subarray(part.length);
    }
  }
  return pieces.with(-1, piece.subarray(0, usedBytes));
}

export async function makeShard(
  engine: Engine,
  { file, plan, spare }: Request & { kind: "shard" },
  feed: (pass: Pass) => Promise<void> | void,
): Promise<Response> {
  const pass = { engine, file, index: 0, isLastPass: true, inflatesElsewhere: false, onBytes() {} };
  if ("startByte" in plan) {
    engine.value("beginPart", JSON.stringify(plan));
    await feed({ ...pass, range: plan });
    engine.value("endPart");
  } else {
    engine.value("beginShard", JSON.stringify(plan));
    await feed({ ...pass, inflatesElsewhere: plan.takesInflated && isWorthShortcut(file) });
    engine.value("endFile");
    engine.value("endShard");
  }
  return {
    reply: "",
    buffers: Object.fromEntries(piecesOf(engine.imageFrames(), spare).entries()),
  };
}
