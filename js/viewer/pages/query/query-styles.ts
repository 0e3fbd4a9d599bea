import { css } from "lit";

export const queryStyles = css`
  .page > tracelane-query-page {
    flex-direction: row;
    & .query-library {
      flex: none;
      width: 264px;
      padding: 4px 8px 12px;
      border-right: 1px solid var(--border);
      overflow: auto;
      & h3 {
        min-height: 38px;
        padding: 10px 0 0 11px;
        font-size: 11px;
        letter-spacing: 0.03em;
        text-transform: uppercase;
      }
      & li > button {
        justify-content: start;
        width: 100%;
        padding-block: 4px;
        color: var(--text);
        text-align: left;
        white-space: normal;
      }
      & .history {
        max-height: 154px;
        overflow: auto;
      }
      & summary {
        padding: 3px 11px;
        color: var(--text);
        &.lacking {
          color: var(--muted);
        }
      }
      & details > * + * {
        margin-left: 14px;
      }
      & details p {
        padding: 0 11px 4px;
      }
      & details button {
        min-height: 24px;
        padding-block: 0;
      }
    }
    & .query-card {
      overflow: visible;
      &:focus-within {
        border-color: var(--accent);
      }
    }
    & .query-bar {
      padding: 8px 10px;
      border-top: 1px solid var(--border);
    }
    & .card > .notice {
      padding: 24px;
    }
    @container (width < 760px) {
      flex-direction: column-reverse;
      & .query-library {
        width: auto;
        max-height: 25%;
        border-top: 1px solid var(--border);
      }
    }
  }
`;
