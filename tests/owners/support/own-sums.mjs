/** Device time by module, straight from a PyTorch trace's events and without the engine. */

const MODULE = "nn.Module: ";
const DEVICE_WORK = ["kernel", "gpu_memcpy", "gpu_memset"];
const HOST_EVENTS = ["cpu_op", "python_function", "cuda_runtime", "cuda_driver"];

const isBackward = ({ args }) => args?.["Fwd thread id"] > 0;
const sequenceOf = ({ args }) => args?.["Sequence number"];

/** Gives each event of a thread the list of those around it, itself last. */
function stacksOf(events) {
  const open = new Map();
  const stacks = new Map();
  for (const event of events.toSorted((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    const around = (open.get(event.tid) ?? []).filter(({ ts, dur }) => ts + dur > event.ts);
    open.set(event.tid, [...around, event]);
    stacks.set(event, open.get(event.tid));
  }
  return stacks;
}

const modulesIn = (stack) =>
  stack.filter(({ name }) => name.startsWith(MODULE)).map(({ name }) => name.slice(MODULE.length));

/** Microseconds by module, with all below it, and in all. */
export function moduleSums(traceEvents) {
  const stacks = stacksOf(traceEvents.filter(({ cat }) => HOST_EVENTS.includes(cat)));
  const forwardModules = new Map();
  const pathOfModule = new Map();
  const ofLaunch = new Map();
  for (const [event, stack] of stacks) {
    const own = modulesIn(stack);
    const gradient = stack.findLast(isBackward);
    if (!gradient && sequenceOf(event) !== undefined) forwardModules.set(sequenceOf(event), own);
    if (!gradient && own.length > 0) pathOfModule.set(own.at(-1), own);
    if (event.args?.correlation === undefined) continue;
    const recomputed = pathOfModule.get(own.at(-1));
    const modules = gradient ? (recomputed ?? forwardModules.get(sequenceOf(gradient))) : own;
    ofLaunch.set(event.args.correlation, modules);
  }
  const byModule = new Map();
  let totalUs = 0;
  for (const { cat, dur, args } of traceEvents) {
    if (!DEVICE_WORK.includes(cat)) continue;
    totalUs += dur;
    for (const name of ofLaunch.get(args.correlation) ?? [])
      byModule.set(name, (byModule.get(name) ?? 0) + dur);
  }
  return { byModule, totalUs };
}
