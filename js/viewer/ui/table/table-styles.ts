import { css } from "lit";

export const ROW_HEIGHT = 28;

export const tableStyles = css`
  tracelane-table {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    font-size: 12px;
    & .table-bar {
      flex: none;
      padding: 6px 10px;
      & .searchbox {
        flex: 0 1 260px;
      }
    }
    & .table-problem {
      padding: 10px;
    }
    & .table-scroller {
      flex: 1 1 auto;
      min-height: 0;
      overflow: auto;
      overflow-anchor: none;
    }
    & table {
      width: 100%;
      border-spacing: 0;
      table-layout: fixed;
    }
    & th {
      position: sticky;
      top: 0;
      z-index: 1;
      height: 28px;
      padding: 0;
      border-block: 1px solid var(--border);
      background: var(--surface);
      & button {
        justify-content: start;
        gap: 2px;
        width: 100%;
        padding: 4px 10px;
        border: 0;
        border-radius: 0;
        background: none;
        color: var(--muted);
        font-weight: 600;
        line-height: 1.25;
        text-align: inherit;
        white-space: normal;
      }
      &.numeric button {
        justify-content: end;
      }
      &:not([aria-sort="none"]) button,
      & button:hover {
        color: var(--text);
      }
      & .icon {
        width: 12px;
      }
    }
    & th,
    & td {
      text-align: left;
    }
    & :is(th, td):first-child {
      position: sticky;
      left: 0;
    }
    & th:first-child {
      z-index: 2;
    }
    & td:first-child {
      background: var(--background);
    }
    & .numeric {
      font-variant-numeric: tabular-nums;
      text-align: right;
    }
    & td {
      height: ${ROW_HEIGHT}px;
      padding: 0 10px;
      border-bottom: 1px solid var(--grid);
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
    & td.control {
      position: sticky;
      right: 0;
      background: var(--background);
    }
    & td.control button + button {
      margin-left: 14px;
    }
    & thead td.control {
      top: 0;
      z-index: 2;
      border-block: 1px solid var(--border);
      background: var(--surface);
    }
    & td.bar {
      background: linear-gradient(var(--tint) 0 0) right / var(--share) 18px no-repeat;
    }
    & tr.gap td {
      border: 0;
    }
    & tr.leads {
      cursor: pointer;
      &:hover td {
        background-color: var(--surface);
      }
    }
  }
`;
