import { css } from "lit";

/** The layout that the analysis pages share. */
export const pageStyles = css`
  .page > *,
  .fill {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .sheet-scroller {
    flex: 1;
    min-height: 0;
    overflow: auto;
    background: var(--surface);
  }
  .sheet {
    display: flex;
    flex-direction: column;
    gap: 16px;
    max-width: 1240px;
    min-height: 100%;
    margin: 0 auto;
    padding: 20px 24px;
  }
  .sheet.full {
    max-width: none;
    height: 100%;
  }
  .heading {
    display: flex;
    flex: none;
    align-items: start;
    gap: 16px;
    & p {
      margin-top: 2px;
    }
  }
  .card {
    display: flex;
    flex: none;
    flex-direction: column;
    min-width: 0;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--background);
    overflow: clip;
    &.padded {
      gap: 12px;
      padding: 14px 16px;
    }
    &.rest {
      flex: 1 0 300px;
      min-height: 300px;
      & > tracelane-table {
        flex: 1;
      }
    }
    & h3 {
      font-size: 14px;
    }
    &:not(.padded) > h3 {
      padding: 12px 16px 2px;
    }
    & > .tabs {
      padding: 0 4px;
      border-bottom: 1px solid var(--border);
      overflow-x: auto;
      & button {
        height: 36px;
      }
    }
    & .table-bar {
      padding: 8px 10px;
    }
    &:not(.rest) > tracelane-table {
      max-height: 420px;
    }
  }
  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 10px 36px;
    & dt {
      color: var(--muted);
      font-size: 12px;
    }
    & dd {
      font-size: 17px;
      font-weight: 600;
      overflow-wrap: anywhere;
    }
    &.small {
      gap: 6px 24px;
      & dd {
        font-size: 13px;
      }
    }
  }
  .picker {
    flex: none;
    & select {
      max-width: 240px;
      color: var(--text);
    }
  }
  .bullets {
    flex: none;
    padding-left: 16px;
    list-style: disc;
    & li + li {
      margin-top: 3px;
    }
    & ::marker {
      color: var(--muted);
    }
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 18px;
    font-size: 12px;
    & li {
      gap: 6px;
    }
  }
`;
