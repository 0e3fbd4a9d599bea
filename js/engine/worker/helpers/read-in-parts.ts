/** One large file, of which helpers decode some stretches. See core/import/file_part.h. */

import type { PartPlan } from "../../calls.js";
import type { LoadRequest } from "../../protocol.js";
import type { Pass } from "../pass.js";
import { RandomAccess } from "../random-access.js";
import { Helpers } from "./helpers.js";
import { cutPlaces } from "./shares.js";
import { coreCount } from "./threads.browser.js";

/** Enough for the importer to learn what the parts need. */
const HEAD_BYTES = 1 << 20;

/** None where the file is to be read in one go. */
export function cutsOf({ file, isLastPass }: Pass, { threads }: LoadRequest): number[] {
  if (!isLastPass || file.direct === undefined || !file.sizeBytes) return [];
  return cutPlaces(file.sizeBytes, { threads, cores: coreCount() });
}

function planParts(pass: Pass, nearBytes: number[]): PartPlan[] {
  const access = new RandomAccess(pass);
  pass.engine.setRandomAccess(access);
  try {
    return pass.engine.value("partPlans", JSON.stringify({ nearBytes }));
  } finally {
    access.close();
  }
}

export async function readInParts(
  pass: Pass,
  request: LoadRequest,
  nearBytes: number[],
  feed: (pass: Pass) => Promise<void> | void,
): Promise<void> {
  const { engine, file } = pass;
  let position = 0;
  async function readUntil(endByte: number): Promise<void> {
    if (position < endByte) await feed({ ...pass, range: { startByte: position, endByte } });
    position = Math.max(position, endByte);
  }

  await readUntil(Math.min(HEAD_BYTES, Math.floor(nearBytes[0]! / 2)));
  const plans = planParts(pass, nearBytes).filter(({ startByte }) => startByte >= position);
  const tasks = plans.map((plan, id) => ({
    id,
    file,
    plan,
    workBytes: plan.endByte - plan.startByte,
  }));
  const helpers = new Helpers(request, plans[0]?.startByte ?? 0, tasks);
  try {
    for (const [id, { startByte }] of plans.entries()) {
      await readUntil(startByte);
      await helpers.useShard(id, (shard) => {
        if (!engine.value("expectPart", JSON.stringify({ startByte }))) return;
        for (const piece of shard) engine.write(piece);
        position = engine.value("takePart");
        pass.onBytes(position - startByte);
      });
    }
  } finally {
    helpers.stop();
  }
  await readUntil(Infinity);
  engine.value("endFile");
}
