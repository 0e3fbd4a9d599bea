import { css } from "lit";

export const shellStyles = css`
  tracelane-shell {
    display: block;
    height: 100%;
    & .root {
      position: relative;
      display: flex;
      flex-direction: column;
      container-type: inline-size;
    }
    & .top-bar {
      flex: none;
      gap: 12px;
      height: 44px;
      padding: 0 8px;
      border-bottom: 1px solid var(--border);
      background: var(--surface);
      overflow: auto hidden;
    }
    & .profile {
      justify-content: center;
      min-width: 160px;
      & select {
        flex: 0 1 auto;
        min-width: 110px;
        max-width: 260px;
      }
    }
    & .profile-title {
      min-width: 0;
      font-weight: 600;
    }
    & .actions {
      flex: none;
      gap: 2px;
    }
    & .page {
      display: flex;
      flex: 1;
      flex-direction: column;
      min-height: 0;
      overflow: auto;
    }
    & .partial {
      width: 100%;
      padding: 16px;
      border: 1px solid var(--border);
      border-radius: 10px;
      text-align: left;
    }
    & .preview {
      flex: none;
      gap: 12px;
      padding: 4px 8px 4px 12px;
      border-bottom: 1px solid var(--border);
      background: var(--tint);
      & progress {
        flex: 0 1 200px;
        background: var(--background);
      }
      & .muted {
        color: inherit;
        font-variant-numeric: tabular-nums;
        white-space: nowrap;
      }
    }
    & .banners {
      position: absolute;
      bottom: 16px;
      left: 50%;
      z-index: 9;
      width: max-content;
      max-width: min(680px, 90%);
      translate: -50%;
    }
    & .banner {
      padding: 6px 6px 6px 12px;
      border: 1px solid var(--border);
      border-radius: 8px;
      background: var(--background);
      box-shadow: 0 6px 24px #0004;
    }
    @container (width < 1280px) {
      & .top-bar {
        gap: 8px;
      }
      & .top-bar :is(.tabs, .actions) button:not(.square) {
        padding: 0 7px;
      }
      & .actions .label {
        display: none;
      }
    }
  }
`;
