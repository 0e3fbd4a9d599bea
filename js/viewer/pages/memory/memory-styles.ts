import { css } from "lit";

export const memoryStyles = css`
  tracelane-memory-page {
    & .sheet {
      gap: 12px;
      padding: 14px 20px;
    }
    & .figures {
      gap: 6px 26px;
    }
    & tracelane-memory-chart {
      position: relative;
      display: block;
      height: clamp(180px, 32vh, 420px);
    }
    & tracelane-memory-chart canvas {
      position: absolute;
      width: 100%;
      height: 100%;
      cursor: crosshair;
      touch-action: none;
    }
    & .failure {
      flex: none;
      align-items: start;
    }
    & .card.rest {
      flex-basis: 240px;
      min-height: 240px;
    }
  }
`;
