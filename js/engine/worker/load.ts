/** Feeds the engine the files it asks for, until only "finish" is left to call. */

import type { LoadRequest } from "../protocol.js";
import type { Engine } from "./engine.js";
import { Helpers, type Shard } from "./helpers/helpers.js";
import { isWorthShortcut, ShortcutFailed } from "./inflate/shortcut.js";
import type { Pass } from "./pass.js";
import type { ProgressReporter } from "./progress.js";
import { RandomAccess } from "./random-access.js";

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
      if (queued?.length && request.threads !== 1)
        helpers ??= new Helpers(request, next, engine.value("shardPlans"));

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
      if (!isTaken) await readFile(pass, reader, next.needsRandomAccess);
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
