/** Feeds the engine the files it asks for, until only "finish" is left to call. */

import type { NextFile } from "../calls.js";
import type { LoadRequest } from "../protocol.js";
import type { Engine } from "./engine.js";
import { Helpers, type Shard } from "./helpers/helpers.js";
import { cutsOf, readInParts } from "./helpers/read-in-parts.js";
import { isWorthShortcut, ShortcutFailed } from "./inflate/shortcut.js";
import type { Pass } from "./pass.js";
import type { ProgressReporter } from "./progress.js";
import { RandomAccess } from "./random-access.js";

const USUAL_GZIP_RATIO = 10;

export interface PassReader {
  feed(pass: Pass): Promise<void> | void;
  /** SQLite's module, which only a database needs. */
  sqlWasm(): Promise<WebAssembly.Module>;
}

async function readFile(pass: Pass, reader: PassReader, needsRandomAccess: boolean): Promise<void> {
  const access = needsRandomAccess ? new RandomAccess(pass, await reader.sqlWasm()) : undefined;
  pass.engine.setRandomAccess(access);
  try {
    await reader.feed(pass);
    pass.engine.value("endFile");
    access?.throwAnyFailure();
  } finally {
    access?.close();
  }
}

function takeShard({ engine, file, onBytes }: Pass, shard: Shard): void {
  engine.value("expectShard");
  for (const piece of shard) engine.write(piece);
  engine.value("endFile");
  onBytes(file.sizeBytes ?? 0);
}

function helpersFor(engine: Engine, request: LoadRequest, first: NextFile): Helpers {
  const { files } = request;
  const workOf = ({ index, takesInflated }: Pick<NextFile, "index" | "takesInflated">) =>
    (files[index]!.sizeBytes ?? 0) * (takesInflated ? USUAL_GZIP_RATIO : 1);
  const tasks = engine
    .value("shardPlans")
    .map((plan) => ({ id: plan.index, file: files[plan.index]!, plan, workBytes: workOf(plan) }))
    .filter(({ file }) => file.direct !== undefined);
  return new Helpers(request, workOf(first), tasks);
}

export async function decode(
  engine: Engine,
  request: LoadRequest,
  reader: PassReader,
  progress: ProgressReporter,
  // A stream could not be read a second time.
  mayInflateElsewhere = !request.files.some((file) => file.isStream),
): Promise<void> {
  const { files, parameters } = request;
  let helpers: Helpers | undefined;
  try {
    engine.value("begin", parameters);
    for (let next; (next = engine.value("nextFile"));) {
      const { index, queued, phase } = next;
      if (phase !== progress.phase)
        progress.begin(phase, queued ? [index, ...queued].map((each) => files[each]) : files);
      if (queued?.length && request.threads !== 1) helpers ??= helpersFor(engine, request, next);

      const file = files[index]!;
      const inflatesElsewhere = mayInflateElsewhere && next.takesInflated && isWorthShortcut(file);
      const isLastPass = phase === "reading";
      const pass = {
        engine,
        file,
        index,
        isLastPass,
        inflatesElsewhere,
        onBytes: progress.onBytes,
      };
      const isTaken = helpers && (await helpers.useShard(index, (shard) => takeShard(pass, shard)));
      if (isTaken) continue;
      const isWhole = next.takesInflated || next.needsRandomAccess || Boolean(helpers?.count);
      const cuts = isWhole ? [] : cutsOf(pass, request);
      if (cuts.length > 0) await readInParts(pass, request, cuts, (each) => reader.feed(each));
      else await readFile(pass, reader, next.needsRandomAccess);
    }
  } catch (error) {
    progress.cancel();
    if (!(error instanceof ShortcutFailed)) throw error;
    helpers?.stop();
    progress.begin("scanning", files);
    return await decode(engine, request, reader, progress, false);
  } finally {
    helpers?.stop();
  }
}
