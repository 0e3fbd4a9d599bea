import { css } from "lit";

export const drawerStyles = css`
  tracelane-drawer {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    font-size: 12px;
    & .drawer-bar {
      flex: none;
      height: 34px;
      padding: 0 6px 0 12px;
      border-bottom: 1px solid var(--border);
      background: var(--surface);
      white-space: nowrap;
    }
    & .drawer-bar .tabs {
      margin-left: auto;
    }
    & .drawer-body {
      display: flex;
      flex: 1;
      flex-direction: column;
      min-height: 0;
      overflow: auto;
    }
    & .notice {
      padding: 12px;
    }
    & tracelane-table {
      flex: 1;
    }
    & h3 {
      margin-bottom: 3px;
      font-size: 12px;
    }
    & .details {
      display: grid;
      flex: 1;
      grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
      gap: 24px;
      min-height: 0;
      padding: 10px 12px;
      overflow: auto;
    }
    & .details .row .link {
      flex: 0 1 auto;
    }
    & .facts.owner {
      margin-bottom: 12px;
    }
    & .arguments dd {
      white-space: pre-wrap;
    }
    & .durations {
      grid-template: minmax(0, 1fr) / minmax(0, 3fr) minmax(0, 2fr);
    }
    & .histogram {
      display: flex;
      flex-direction: column;
      gap: 4px;
    }
    & .bins {
      display: flex;
      flex: 1;
      gap: 2px;
      min-height: 30px;
      border-bottom: 1px solid var(--border);
      & > * {
        flex: 1;
        background: linear-gradient(var(--compute) 0 0) bottom / 100% var(--height) no-repeat;
      }
      & > :hover {
        background-color: var(--surface);
      }
      & > .own {
        background-image: linear-gradient(var(--highlight) 0 0);
      }
    }
    & .axis {
      display: flex;
      justify-content: space-between;
      font-size: 11px;
    }
    & .slowest {
      overflow: auto;
      & button {
        width: 100%;
        min-height: 24px;
        text-align: left;
      }
      & b {
        width: 70px;
        color: var(--text);
      }
    }
  }
`;
