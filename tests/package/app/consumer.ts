import { diff, open, TracelaneError, type Step, type Trace } from "tracelane";
import { connect, type CaptureStatus } from "tracelane/capture";
import { createRoutes } from "tracelane/routes";
import type { TraceLaneElement } from "tracelane/viewer";

const trace: Trace = await open([new Blob(), new URL("http://localhost/a")], {
  onProgress: ({ loadedBytes }) => console.log(loadedBytes.toFixed()),
});
export const steps: Step[] = await trace.steps();
export const starts: Float64Array = (await trace.view({ startMs: 0, endMs: 1, pixels: 9 })).slices
  .startMs;
export const summary: string = (await diff(trace, trace)).summary;
export const codeOf = (error: unknown) => (error instanceof TracelaneError ? error.code : null);
export const status: CaptureStatus = await (await connect("/").start({ targets: ["a:1"] })).wait();
export const response: Response = await createRoutes({ logdir: [] }).fetch(new Request("/runs"));

const viewer: TraceLaneElement = document.createElement("trace-lane");
viewer.addEventListener("range", ({ detail }) => console.log(detail.startMs.toFixed()));

// @ts-expect-error: the types are not `any`.
await open(42);
// @ts-expect-error: nor is what they give.
trace.export({ format: "pdf" });
