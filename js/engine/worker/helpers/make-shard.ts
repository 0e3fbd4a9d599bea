/** A helper's whole job. */

import type { ShardPlan } from "../../calls.js";
import type { InputFile, Response } from "../../protocol.js";
import type { Engine } from "../engine.js";
import { isWorthShortcut } from "../inflate/shortcut.js";
import type { Pass } from "../pass.js";

export async function makeShard(
  engine: Engine,
  { file, plan }: { file: InputFile; plan: ShardPlan },
  feed: (pass: Pass) => Promise<void> | void,
): Promise<Response> {
  engine.value("beginShard", JSON.stringify(plan));
  const inflatesElsewhere = plan.takesInflated && isWorthShortcut(file);
  await feed({
    engine,
    file,
    index: plan.index,
    isLastPass: true,
    inflatesElsewhere,
    onBytes() {},
  });
  engine.value("endFile");
  engine.value("endShard");
  return { reply: "", buffers: Object.fromEntries([...engine.imageFrames()].entries()) };
}
