import { css } from "lit";

export const opTreeStyles = css`
  tracelane-op-tree-view,
  tracelane-owner-tree-view {
    & .tree-bar {
      flex: none;
      padding: 8px 10px 8px 16px;
    }
    & .tree {
      flex: 1;
      min-height: 0;
      overflow: auto;
      font-size: 12px;
    }
    & table {
      width: 100%;
      min-width: 640px;
      border-spacing: 0;
      table-layout: fixed;
    }
    & th {
      position: sticky;
      top: 0;
      width: 110px;
      border-block: 1px solid var(--border);
      background: var(--surface);
      color: var(--muted);
    }
    & th,
    & td {
      height: 28px;
      padding: 0 10px;
      font-variant-numeric: tabular-nums;
      text-align: right;
      white-space: nowrap;
    }
    & thead th {
      line-height: 1.25;
      padding-block: 4px;
      white-space: normal;
    }
    & td {
      border-bottom: 1px solid var(--grid);
    }
    & :is(th, td):first-child {
      width: auto;
      text-align: left;
    }
    & td .row {
      gap: 6px;
    }
    & td button {
      flex: 0 1 auto;
      min-width: 0;
    }
    & td .quiet {
      gap: 2px;
      min-height: 26px;
      padding: 0 6px 0 0;
      color: var(--text);
    }
    & td :is(.link, .leaf) {
      margin-left: 19px;
    }
    & .control {
      width: 84px;
    }
    & td.control .link {
      margin-left: 0;
    }
    & .share {
      background: linear-gradient(var(--tint) 0 0) right / var(--share) 18px no-repeat;
    }
  }
`;
