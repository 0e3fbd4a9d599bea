import { css } from "lit";

export const overviewStyles = css`
  tracelane-overview-page {
    & .verdict {
      gap: 10px;
      & .icon {
        width: 22px;
        height: 22px;
        margin-top: 1px;
      }
    }
    & .shares {
      display: flex;
      gap: 2px;
      height: 10px;
      border-radius: 5px;
      overflow: hidden;
    }
    & .sheet {
      max-width: 1600px;
    }
    & .halves {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr));
      gap: 16px;
      align-items: start;
      & > .stack {
        gap: 16px;
      }
    }
    & .finding {
      display: grid;
      grid-template-columns: 84px minmax(0, 1fr);
      gap: 14px;
      padding: 14px 16px;
    }
    & .finding .wrap {
      gap: 6px 14px;
    }
    & .finding + .finding {
      border-top: 1px solid var(--border);
    }
    & .finding .stack {
      gap: 8px;
    }
    & .finding .link {
      flex: 0 1 auto;
      max-width: 320px;
    }
    & .finding .bullets {
      font-size: 12px;
    }
    & .summary-table {
      max-height: 260px;
      overflow: auto;
      font-size: 12px;
      & table {
        width: 100%;
        border-spacing: 0;
      }
      & :is(th, td) {
        height: 26px;
        padding: 0 6px;
        font-variant-numeric: tabular-nums;
        font-weight: 400;
        text-align: right;
        white-space: nowrap;
      }
      & thead th {
        position: sticky;
        top: 0;
        border-bottom: 1px solid var(--border);
        background: var(--background);
        color: var(--muted);
      }
      & :is(th, td):first-child {
        max-width: 220px;
        padding-left: 0;
        text-align: left;
      }
      & td:has(.shares) {
        width: 30%;
        min-width: 80px;
      }
      & button {
        max-width: 100%;
        min-height: 24px;
        padding: 0 6px;
      }
    }
    & .part-list {
      font-size: 12px;
      & li {
        align-items: baseline;
        padding: 1px 0;
      }
      & .part-title {
        flex: 0 0 104px;
      }
      & :is(b, .time) {
        flex: 0 0 66px;
        text-align: right;
      }
      & .reasons {
        padding-left: 8px;
      }
    }
    & .cost b {
      display: block;
      font-size: 15px;
    }
    & .cost span {
      font-size: 12px;
    }
  }
`;
