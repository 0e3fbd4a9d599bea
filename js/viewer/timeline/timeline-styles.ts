import { css } from "lit";

export const timelineStyles = css`
  tracelane-timeline {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 90px;
    & .scroller {
      flex: 1;
      min-height: 0;
      overflow: hidden scroll;
      overflow-anchor: none;
    }
    & .stage {
      position: sticky;
      top: 0;
      display: flex;
      height: 100%;
      overflow: clip;
      contain: strict;
    }
    & .gutter {
      position: relative;
      flex: none;
      width: var(--gutter);
      border-right: 1px solid var(--border);
      font-size: 12px;
      contain: strict;
    }
    & .time-base {
      height: 24px;
      padding: 0 8px;
      border-bottom: 1px solid var(--border);
      color: var(--muted);
      font-size: 11px;
      line-height: 25px;
      text-align: right;
    }
    & .plot {
      position: relative;
      flex: 1;
      min-width: 0;
    }
    & .plot canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      outline: none;
      touch-action: none;
    }
    & .plot:has(canvas:focus-visible)::after {
      position: absolute;
      inset: 0;
      border: 1px solid var(--accent);
      content: "";
      pointer-events: none;
    }
    & .plot[data-mode="pan"] {
      cursor: grab;
    }
    & .plot[data-mode="zoom"] {
      cursor: zoom-in;
    }
    & .plot[data-mode="measure"] {
      cursor: col-resize;
    }
    & .nothing {
      position: absolute;
      inset: 48px 0 0;
      display: flex;
      overflow: auto;
    }
    & .pane,
    & .lane {
      position: absolute;
      right: 0;
      left: 0;
      overflow: clip;
    }
    & .steps {
      padding-left: 10px;
      &:has(+ .pane) {
        border-bottom: 1px solid var(--border);
      }
      & b {
        font-weight: 600;
      }
    }
    & .group {
      justify-content: start;
      gap: 3px;
      width: 100%;
      height: 100%;
      min-height: 0;
      padding: 0 8px 0 5px;
      border-width: 0 0 1px;
      border-radius: 0;
      background: var(--surface);
      font-weight: 600;
      text-align: left;
      & .icon {
        color: var(--muted);
      }
      &.host {
        background: var(--tint);
      }
      &:hover {
        background: var(--hover);
      }
    }
    & .track {
      height: 100%;
      padding: 0 2px 0 24px;
      border-bottom: 1px solid var(--grid);
      & .row {
        gap: 0;
      }
      & .origin {
        max-width: 55%;
        padding-left: 6px;
        font-size: 11px;
      }
      &.derived .name {
        font-style: italic;
      }
      &.nested {
        padding-left: 36px;
        color: var(--muted);
      }
      & .twisty {
        width: 24px;
        min-height: 24px;
        margin-left: -24px;
        padding: 0;
        & .icon {
          width: 12px;
        }
      }
      & .link {
        min-height: 24px;
        font-size: 11px;
      }
      & .pin {
        width: 24px;
        min-height: 24px;
        padding: 0;
        opacity: 0;
        & .icon {
          width: 14px;
        }
      }
      & .pin[aria-pressed="true"] {
        background: none;
      }
      &:hover .pin,
      & .pin:is(:focus-visible, [aria-pressed="true"]) {
        opacity: 1;
      }
      @media (hover: none) {
        & .pin {
          opacity: 1;
        }
      }
    }
  }
`;
