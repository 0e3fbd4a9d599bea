/** The overview's stacked chart of step times. */

import { html, type TemplateResult } from "lit";

import type { StepBreakdown, StepPart } from "../../engine/analysis-types.js";
import { rangeOf } from "../state/viewport.js";
import type { Workspace } from "../state/workspace.js";
import { formatDuration } from "../ui/format.js";

import type { Theme } from "../ui/theme.js";
import { axis, chart, tooltipColours } from "./chart.js";
import { hostPicker, PART_TITLES, stepKey } from "./page-parts.js";

const MAX_BARS = 300;

function slower(a: StepBreakdown, b: StepBreakdown): StepBreakdown {
  return b.durationMs > a.durationMs ? b : a;
}

/** One bar per step. Where hosts or neighbouring steps share a bar, the slowest stands for them. */
function barsOf(steps: readonly StepBreakdown[]): StepBreakdown[] {
  const byKey = new Map<string, StepBreakdown>();
  const turns = new Map<string, number>();
  for (const step of steps) {
    // A host may use a name more than once, as with steps that are all called "train".
    const onHost = `${step.host} ${stepKey(step)}`;
    turns.set(onHost, (turns.get(onHost) ?? 0) + 1);
    const key = `${turns.get(onHost) ?? 0} ${stepKey(step)}`;
    byKey.set(key, slower(byKey.get(key) ?? step, step));
  }
  const all = [...byKey.values()].sort((a, b) => a.startMs - b.startMs);
  const size = Math.ceil(all.length / MAX_BARS);
  return Array.from({ length: Math.ceil(all.length / size) }, (_, i) =>
    all.slice(i * size, (i + 1) * size).reduce(slower),
  );
}

export function renderStepTimes(
  workspace: Workspace,
  theme: Theme,
  everyStep: readonly StepBreakdown[],
): TemplateResult {
  const { toolHost, tracks } = workspace;
  const steps = everyStep.filter((step) => toolHost === null || step.host === toolHost);
  const parts = (Object.keys(PART_TITLES) as StepPart[]).filter((part) =>
    steps.some((step) => step.partsMs[part] > 0),
  );
  const manyHosts = tracks.hosts.length > 1;
  const reveal = (step?: StepBreakdown): void =>
    step && workspace.revealRange(rangeOf(step), step.host);
  const describe = (step?: StepBreakdown): string =>
    step
      ? `${step.name}${manyHosts ? ` on ${tracks.hostName(step.host)}` : ""} · ${formatDuration(step.durationMs)}`
      : "";

  const stacked = chart<"bar">(
    "Time of each step, by what it was spent on",
    [everyStep, toolHost, theme],
    () => {
      const bars = barsOf(steps);
      const datasets = parts.map((part) => ({
        label: PART_TITLES[part],
        data: bars.map((step) => step.partsMs[part]),
        backgroundColor: theme.parts[part],
        maxBarThickness: 56,
      }));
      return {
        onPick: (index) => reveal(bars[index]),
        config: {
          type: "bar",
          data: { labels: bars.map(stepKey), datasets },
          options: {
            interaction: { mode: "index", intersect: false },
            scales: {
              x: { ...axis(theme), stacked: true, grid: { display: false } },
              y: { ...axis(theme, formatDuration), stacked: true },
            },
            plugins: {
              tooltip: {
                ...tooltipColours(theme),
                callbacks: {
                  title: ([item]) => describe(item && bars[item.dataIndex]),
                  label: (item) => `${item.dataset.label ?? ""}: ${formatDuration(item.parsed.y)}`,
                },
              },
            },
          },
        },
      };
    },
  );

  return html`<section class="card padded">
    <div class="row wrap">
      <h3 class="grow">
        Step
        times${steps.some((step) => step.inferred) ? html` <span class="badge">inferred</span>` : ""}
      </h3>
      ${hostPicker(workspace, "Slowest of each step")}
    </div>
    ${stacked}
    <ul class="legend">
      ${parts.map((part) => html`<li class="row"><span class="swatch" .style=${`background:var(--${part})`}></span>${PART_TITLES[part]}</li>`)}
    </ul>
  </section>`;
}
