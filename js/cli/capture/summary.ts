import type { CaptureStatus } from "../../capture/index.js";
import { latestTraces } from "../../capture/remote-capture.js";
import type { Trace } from "../../engine/index.js";
import { withTrace } from "../load.js";
import { describeError } from "../report.js";
import { formatCount, formatDuration, safeText } from "../text.js";

const NO_STEP_ADVICE =
  "No whole step was found. The window may be shorter than a step: only events that start and " +
  "end inside it are kept. Capture for longer, or mark the job's steps.";

async function describe(trace: Trace): Promise<string> {
  const { events, durationMs } = trace.info;
  const steps = (await trace.steps()).length;
  const figures = `Events: ${formatCount(events)}. Steps: ${formatCount(steps)}. Length: ${formatDuration(durationMs)}.`;
  return steps === 0 ? `${figures}\n${NO_STEP_ADVICE}` : figures;
}

/** Says what the latest run holds, since a target calls any window with one event a success. */
export async function printSummary(status: CaptureStatus, logdir: string): Promise<void> {
  const paths = latestTraces(status).map(({ path }) => path);
  if (paths.length === 0) return;
  try {
    console.error(await withTrace(paths, {}, describe));
    console.error(safeText(`To view it: tracelane serve ${logdir}`));
  } catch (error) {
    // The capture itself succeeded, so this leaves the exit status alone.
    console.error(describeError(error));
  }
}
