import { html, type TemplateResult } from "lit";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  alert: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.3v.2",
  arrow: "M3 8h10M9 4l4 4-4 4",
  check: "M3 8.5 6.5 12 13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  collapse: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3M3 8h10",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10",
  filter: "M2.5 4h11M4.5 8h7M6.5 12h3",
  fit: "M2 3.5v9M14 3.5v9M4.5 8h7M6.5 6l-2 2 2 2M9.5 6l2 2-2 2",
  help: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M6.2 6.4A1.8 1.8 0 1 1 8 8.2v.9M8 11.2v.2",
  info: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M8 7.5V11M8 5v.2",
  measure: "M1.5 5h13v6h-13zM4.7 5v2.5M8 5v3.5M11.3 5v2.5",
  minus: "M3.5 8h9",
  pan: "M8 2v12M2 8h12M6.3 3.7 8 2l1.7 1.7M6.3 12.3 8 14l1.7-1.7M3.7 6.3 2 8l1.7 1.7M12.3 6.3 14 8l-1.7 1.7",
  path: "M1.5 4h4v8h5V7h4",
  pin: "M5.5 2.5h5M6.5 2.5v4L4 9.5h8l-2.5-3v-4M8 9.5V14",
  plus: "M3.5 8h9M8 3.5v9",
  record:
    "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3M8 8v.1",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14",
  select: "M3.5 2.5 12.5 7.5 8.5 8.8 6.8 13z",
  up: "M4 10l4-4 4 4",
  zoom: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14M5.2 7h3.6M7 5.2v3.6",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}

export function iconButton(
  name: IconName,
  label: string,
  onClick: (event: Event) => void,
): TemplateResult {
  return html`<button
    type="button"
    class="quiet square"
    title=${label}
    aria-label=${label}
    @click=${onClick}
  >
    ${icon(name)}
  </button>`;
}
