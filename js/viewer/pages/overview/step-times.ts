/** The overview's stacked chart of step times. */

import { html, type TemplateResult } from "lit";

import type { StepBreakdown, StepPart } from "../../../engine/analysis-types.js";
import { groupByMatch } from "../../state/steps.js";
import { rangeOf } from "../../state/viewport.js";
import type { Workspace } from "../../state/workspace.js";
import { formatDuration } from "../../ui/format.js";

import { describeStep } from "../../ui/step-text.js";
import type { Theme } from "../../ui/theme.js";
import { axis, chart, tooltipColours } from "../chart.js";
import { hostPicker, PART_TITLES, stepLabel } from "../page-parts.js";

const MAX_BARS = 300;
const LOST_TITLE = "Unknown: its kernels were not recorded";

function slower(a: StepBreakdown, b: StepBreakdown): StepBreakdown {
  return b.durationMs > a.durationMs ? b : a;
}

/** One bar per step. Where hosts or neighbouring steps share a bar, the slowest stands for them. */
function barsOf(steps: readonly StepBreakdown[]): StepBreakdown[] {
  const matches = groupByMatch(steps);
  // A process that is no rank has steps only of its own.
  const all = matches.length > 0 ? matches.map((match) => match.reduce(slower)) : steps;
  const size = Math.ceil(all.length / MAX_BARS);
  return Array.from({ length: Math.ceil(all.length / size) }, (_, i) =>
    all.slice(i * size, (i + 1) * size).reduce(slower),
  );
}

export function renderStepTimes(
  workspace: Workspace,
  theme: Theme,
  everyStep: readonly StepBreakdown[],
  kind: string | null,
): TemplateResult {
  const { toolHost, tracks } = workspace;
  const steps = everyStep.filter(
    (step) =>
      (toolHost === null || step.host === toolHost) && (kind === null || step.kind === kind),
  );
  const parts = (Object.keys(PART_TITLES) as StepPart[]).filter((part) =>
    steps.some((step) => !step.lostKernels && step.partsMs[part] > 0),
  );
  const hasLostKernels = steps.some((step) => step.lostKernels);
  const manyHosts = tracks.hosts.length > 1;
  const reveal = (step?: StepBreakdown): void =>
    step && workspace.revealRange(rangeOf(step), step.host);
  const describe = (step?: StepBreakdown): string =>
    step
      ? `${step.name}${manyHosts ? ` on ${tracks.hostName(step.host)}` : ""} · ${describeStep(step)}`
      : "";

  const stacked = chart<"bar">(
    "Time of each step, by what it was spent on",
    [everyStep, toolHost, kind, theme],
    () => {
      const bars = barsOf(steps);
      const datasets = parts.map((part) => ({
        label: PART_TITLES[part],
        data: bars.map((step) => (step.lostKernels ? 0 : step.partsMs[part])),
        backgroundColor: theme.parts[part],
        maxBarThickness: 56,
      }));
      if (hasLostKernels) {
        const data = bars.map((step) => (step.lostKernels ? step.durationMs : 0));
        datasets.push({
          label: LOST_TITLE,
          data,
          backgroundColor: theme.colours.muted,
          maxBarThickness: 56,
        });
      }
      return {
        onPick: (index) => reveal(bars[index]),
        config: {
          type: "bar",
          data: { labels: bars.map(stepLabel), datasets },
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
        times${kind === null ? "" : `: ${kind}`}${steps.some((step) => step.inferred) ? html` <span class="badge">inferred</span>` : ""}
      </h3>
      ${hostPicker(workspace, "Slowest of each step")}
    </div>
    ${stacked}
    <ul class="legend">
      ${parts.map((part) => html`<li class="row"><span class="swatch" .style=${`background:var(--${part})`}></span>${PART_TITLES[part]}</li>`)}
      ${hasLostKernels ? html`<li class="row"><span class="swatch" .style=${"background:var(--muted)"}></span>${LOST_TITLE}</li>` : ""}
    </ul>
  </section>`;
}
