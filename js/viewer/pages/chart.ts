import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  type ChartType,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  ScatterController,
  Tooltip,
} from "chart.js";
import { css, html, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { Component, define } from "../ui/component.js";
import { FONT_FAMILY, type Theme } from "../ui/theme.js";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  ScatterController,
  Tooltip,
);

const FONT = { family: FONT_FAMILY, size: 11 };

const styles = css`
  tracelane-chart {
    position: relative;
    display: block;
    flex: none;
    height: 250px;
  }
`;

/** An axis in the viewer's colours. */
export function axis({ colours }: Theme, format?: (value: number) => string, title = ""): object {
  return {
    grid: { color: colours.grid, tickLength: 6 },
    border: { color: colours.border },
    title: { display: title !== "", text: title, color: colours.muted, font: FONT },
    ticks: {
      color: colours.muted,
      font: FONT,
      maxRotation: 0,
      autoSkipPadding: 16,
      ...(format && { callback: format }),
    },
  };
}

export function tooltipColours({ colours }: Theme): object {
  const { background, border, text, muted } = colours;
  const fonts = { titleFont: { ...FONT, size: 12 }, bodyFont: { ...FONT, size: 12 } };
  return {
    ...fonts,
    backgroundColor: background,
    borderColor: border,
    borderWidth: 1,
    titleColor: text,
    bodyColor: muted,
    boxPadding: 4,
    padding: 8,
  };
}

class ChartView extends Component {
  static override sheets = [styles];
  @property({ attribute: false }) label = "";
  @property({ attribute: false }) config!: ChartConfiguration;
  /** Called with the index of the bar or point that was clicked. */
  @property({ attribute: false }) onPick!: (index: number) => void;
  #chart: Chart | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#chart?.destroy();
  }

  protected override render(): TemplateResult {
    return html`<canvas role="img" aria-label=${this.label}></canvas>`;
  }

  protected override updated(): void {
    const canvas = this.querySelector("canvas");
    if (!canvas || !this.isConnected) return;
    this.#chart?.destroy();
    this.#chart = new Chart(canvas, {
      ...this.config,
      options: {
        ...this.config.options,
        animation: false,
        maintainAspectRatio: false,
        onHover: (_, [hovered]) => (canvas.style.cursor = hovered ? "pointer" : ""),
        // Later, since a pick may remove the chart while it is still handling the click.
        onClick: (_, [picked]) => picked && setTimeout(() => this.onPick(picked.index)),
      },
    });
  }
}

define("tracelane-chart", ChartView);

/** A chart that is built again only when one of `inputs` changes. */
export function chart<Type extends ChartType>(
  label: string,
  inputs: unknown[],
  build: () => { config: ChartConfiguration<Type>; onPick: (index: number) => void },
): unknown {
  return guard(inputs, () => {
    const { config, onPick } = build();
    return html`<tracelane-chart
      .label=${label}
      .config=${config}
      .onPick=${onPick}
    ></tracelane-chart>`;
  });
}
