import { css } from "lit";

export const LINE_PIXELS = 20;

export const programStyles = css`
  .page > tracelane-programs-page {
    flex-direction: row;
    & .program-list {
      display: flex;
      flex: none;
      flex-direction: column;
      gap: 2px;
      width: 230px;
      padding: 10px 8px;
      border-right: 1px solid var(--border);
      overflow: auto;
    }
    & .program-list button {
      flex: none;
      background: linear-gradient(to right, var(--accent) var(--share), transparent 0) 0 100% / 100%
        2px no-repeat;
      color: var(--text);
      text-align: left;
      &[aria-current="page"] {
        background-color: var(--tint);
        font-weight: 600;
      }
    }
    & .program-panes {
      display: grid;
      flex: 1;
      grid-template-columns: repeat(2, minmax(0, 1fr));
      grid-auto-rows: minmax(0, 1fr);
      min-width: 0;
    }
    & .program-source,
    & tracelane-program-text,
    & tracelane-program-graph {
      display: flex;
      flex: 1;
      flex-direction: column;
      min-height: 0;
    }
    & .program-source {
      border-right: 1px solid var(--border);
    }
    & .bar {
      flex: none;
      padding: 6px 10px;
      border-bottom: 1px solid var(--border);
    }
    & .matches {
      padding: 3px 10px;
    }
    & .program-lines {
      flex: 1;
      min-height: 0;
      overflow: auto;
      overflow-anchor: none;
    }
    & .program-lines > div {
      width: max-content;
      min-width: 100%;
    }
    & .line {
      display: flex;
      align-items: center;
      justify-content: start;
      gap: 8px;
      width: 100%;
      height: ${LINE_PIXELS}px;
      min-height: 0;
      padding: 0 8px 0 0;
      border: 0;
      border-radius: 0;
      background: var(--background);
      font: inherit;
      white-space: pre;
      user-select: text;
      &[aria-current="true"] {
        background: var(--tint);
      }
      & > :first-child:not(.time) {
        margin-left: 8px;
      }
    }
    & .time {
      position: sticky;
      left: 0;
      flex: none;
      width: 78px;
      padding-right: 6px;
      border-right: 1px solid var(--border);
      background: linear-gradient(
        to right,
        color-mix(in srgb, var(--input) 50%, var(--surface)) var(--share),
        var(--surface) 0
      );
      height: 100%;
      line-height: ${LINE_PIXELS}px;
      text-align: right;
    }
    & .instruction {
      display: flex;
      flex: 0 0 38%;
      flex-direction: column;
      gap: 8px;
      padding: 10px 12px;
      border-top: 1px solid var(--border);
      overflow: auto;
    }
    & .instruction .wrap {
      gap: 0 12px;
    }
    & svg.graph {
      flex: 1;
      width: 100%;
      min-height: 0;
      background: var(--surface);
      cursor: grab;
      touch-action: none;
      user-select: none;
    }
    & .graph marker {
      fill: var(--muted);
    }
    & .frame {
      fill: var(--accent);
      fill-opacity: 0.06;
      stroke: var(--accent);
      stroke-dasharray: 4;
    }
    & .edge {
      fill: none;
      stroke: var(--muted);
      &.near {
        stroke: var(--accent);
        stroke-width: 1.5;
      }
    }
    & .node {
      cursor: pointer;
      & rect {
        fill: color-mix(in srgb, var(--input) var(--heat), var(--background));
        stroke: var(--muted);
      }
      &[aria-current="true"] rect {
        stroke: var(--accent);
        stroke-width: 3;
      }
      & text {
        fill: var(--text);
        font:
          11px ui-monospace,
          Menlo,
          Consolas,
          monospace;
      }
      & text:first-of-type {
        font-weight: 700;
      }
    }
    & .opener {
      cursor: pointer;
      fill: var(--tint);
      stroke: var(--accent);
    }
    @container (width < 900px) {
      & .program-list {
        width: 140px;
      }
      & .program-panes {
        grid-template-columns: minmax(0, 1fr);
      }
    }
  }
`;
