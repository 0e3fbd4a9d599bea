import type { Diff, Step } from "../../../engine/analysis-types.js";
import { diff } from "../../../engine/index.js";
import type { Trace } from "../../../engine/api.js";
import type { EventSummary, TimeRange } from "../../../engine/types.js";
import { groupBy } from "../../state/group-by.js";
import { Observable } from "../../state/observable.js";
import { Workspace } from "../../state/workspace.js";

type Pair<T> = readonly [a: T, b: T];

/** By B, so that a comparison goes when its B does. */
const comparisons = new WeakMap<
  Workspace,
  { a: Workspace; revision: number; comparison: Comparison }
>();

function shifted({ startMs, endMs }: TimeRange, byMs: number): TimeRange {
  return { startMs: startMs + byMs, endMs: endMs + byMs };
}

function costliestKind(steps: readonly Step[]): Step[] {
  const totalMs = (own: readonly Step[]): number =>
    own.reduce((sum, step) => sum + step.periodMs, 0);
  const kinds = [...groupBy(steps, (step) => step.kind).values()];
  return kinds.sort((a, b) => totalMs(b) - totalMs(a))[0] ?? [];
}

/** The median step of a kind, or failing that of the costliest. By default it is of the first host that has steps. */
export function typicalStep(
  { steps }: Workspace,
  kind?: string,
  host = Math.min(...steps.keys()),
): Step | undefined {
  const own = steps.get(host) ?? [];
  const ofKind = own.filter((step) => step.kind === kind);
  const alike = ofKind.length > 0 ? ofKind : costliestKind(own);
  return alike.sort((a, b) => a.durationMs - b.durationMs)[alike.length >> 1];
}

/** A row that is no op, such as a call of the GPU's runtime, is in no table, and is named as its events are. */
async function eventOfRow(
  trace: Trace,
  table: string,
  rowName: string,
): Promise<EventSummary | null> {
  // A diff marks an op's time on the host, which the table has in a column of its own.
  const name = rowName.replace(/ \(host\)$/, "");
  if ((await trace.tables()).some((each) => each.name === table && each.available)) {
    const where = { name, ...(name !== rowName && { side: "host" }) };
    const event = (await trace.table(table, { where, limit: 1 })).rows[0]?.event;
    if (typeof event === "number") return trace.event(event);
  }
  return (await trace.distribution(name)).slowest[0] ?? null;
}

/** What changed from A to B, and two views that move as one, with a chosen step of each at the same place. */
export class Comparison extends Observable {
  /** Without steps, the starts of the traces line up. */
  steps: readonly (Step | undefined)[];

  /** How much later B's step starts than A's. */
  #shiftMs = 0;
  #isFollowing = false;

  /** The same one for as long as A and B stay, so that leaving the page loses nothing. */
  static async of(a: Workspace, b: Workspace, signal: AbortSignal): Promise<Comparison> {
    const known = comparisons.get(b);
    const { revision } = a;
    if (known?.a === a && known.revision === revision) return known.comparison;
    // Views of their own, so that lining them up leaves the Timeline page as it is.
    const sides = [new Workspace(a.trace, a.title), new Workspace(b.trace, b.title)] as const;
    for (const side of sides) side.subscribe(() => passOnProblem(side, a));
    const changes = await diff(a.trace, b.trace, { signal });
    await Promise.all(sides.map((side) => side.derive()));
    const comparison = new Comparison(sides, changes);
    comparisons.set(b, { a, revision, comparison });
    return comparison;
  }

  private constructor(
    readonly sides: Pair<Workspace>,
    readonly changes: Diff,
  ) {
    super();
    const [a, b] = sides;
    for (const side of sides) side.tracks.hideDerived();
    a.viewport.subscribe(() => this.#follow(a, b, this.#shiftMs));
    b.viewport.subscribe(() => this.#follow(b, a, -this.#shiftMs));
    const stepA = typicalStep(a);
    this.steps = [stepA, typicalStep(b, stepA?.kind)];
    this.#lineUp();
  }

  chooseStep(side: number, step: Step | undefined): void {
    if (step && step.host !== this.steps[side]?.host)
      this.sides[side]?.tracks.exposeHost(step.host);
    this.steps = this.steps.with(side, step);
    this.#lineUp();
    this.notify();
  }

  /** Lines up a typical step of one kind in each. */
  showKind(kind: string): void {
    this.steps = this.sides.map((side, i) => typicalStep(side, kind, this.steps[i]?.host));
    this.#lineUp();
    this.notify();
  }

  /** Searches both sides for a row's events. An op's row is seldom named as its events are. */
  async highlight(table: string, name: string): Promise<void> {
    const events = await Promise.all(this.sides.map(({ trace }) => eventOfRow(trace, table, name)));
    this.sides.forEach((workspace, side) => {
      const event = events[side];
      if (event) workspace.tracks.expose(event.track, event.row);
      workspace.run(workspace.search.find((event ?? events[1 - side])?.name ?? name));
    });
  }

  #follow(leader: Workspace, follower: Workspace, byMs: number): void {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    follower.viewport.show(shifted(leader.viewport.range, byMs));
    this.#isFollowing = false;
  }

  #lineUp(): void {
    const [a, b] = this.sides;
    const [stepA, stepB] = this.steps;
    const startMs = stepA?.startMs ?? 0;
    const shiftMs = (stepB?.startMs ?? 0) - startMs;
    this.#shiftMs = shiftMs;
    // Each may go wherever either has data, or one would hold the other back.
    const bounds = {
      startMs: Math.min(0, -shiftMs),
      endMs: Math.max(a.trace.info.durationMs, b.trace.info.durationMs - shiftMs),
    };
    a.viewport.setBounds(bounds);
    b.viewport.setBounds(shifted(bounds, shiftMs));
    const lengthMs = Math.max(stepA?.durationMs ?? 0, stepB?.durationMs ?? 0);
    if (lengthMs > 0) a.viewport.fit({ startMs, endMs: startMs + lengthMs });
    this.#follow(a, b, shiftMs);
  }
}

function passOnProblem(side: Workspace, shown: Workspace): void {
  if (side.problem === null) return;
  shown.set({ problem: side.problem });
  side.problem = null;
}
