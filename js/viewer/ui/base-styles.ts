import { css, unsafeCSS } from "lit";
import { FONT_FAMILY } from "./theme.js";

/** The controls and small layouts that every part shares. */
export const baseStyles = css`
  :host {
    display: block;
    height: 600px;
    contain: content;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
    scrollbar-color: var(--idle) transparent;
  }
  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  [tabindex="-1"]:focus-visible {
    outline: none;
  }
  .root {
    height: 100%;
    background: var(--background);
    color: var(--text);
    font: 13px/1.45 ${unsafeCSS(FONT_FAMILY)};
    font-variant-ligatures: none;
    text-align: left;
    direction: ltr;
  }
  h2,
  h3,
  p,
  dl,
  dd,
  ul,
  ol {
    margin: 0;
    padding: 0;
  }
  ul,
  ol {
    list-style: none;
  }
  h2 {
    font-size: 18px;
    font-weight: 600;
    line-height: 1.35;
  }
  h3 {
    font-size: 13px;
    font-weight: 600;
  }
  code,
  kbd,
  .mono {
    font:
      12px/1.55 ui-monospace,
      "SF Mono",
      Menlo,
      Consolas,
      "Liberation Mono",
      monospace;
  }
  kbd {
    padding: 0 5px;
    border: 1px solid var(--border);
    border-radius: 4px;
    background: var(--surface);
    font-size: 11px;
  }
  button,
  input,
  select,
  textarea {
    min-height: 28px;
    padding: 0 10px;
    border: 1px solid var(--border);
    border-radius: 6px;
    background: var(--background);
    color: inherit;
    font: inherit;
  }
  input,
  select {
    min-width: 0;
  }
  select {
    padding: 0 6px;
    text-overflow: ellipsis;
  }
  input[type="checkbox"],
  input[type="radio"] {
    min-height: 0;
    margin: 0;
    accent-color: var(--accent);
  }
  ::placeholder {
    color: var(--muted);
    opacity: 1;
  }
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    cursor: pointer;
    white-space: nowrap;
    &:hover {
      background: var(--hover);
    }
    &:disabled {
      opacity: 0.5;
      pointer-events: none;
    }
    &.primary {
      border-color: var(--accent);
      background: var(--accent);
      color: var(--on-accent);
      font-weight: 600;
      outline-offset: 2px;
    }
    &.quiet {
      border-color: transparent;
      background: none;
      color: var(--muted);
    }
    &.quiet:hover {
      background: var(--hover);
      color: var(--text);
    }
    &.quiet:is([aria-pressed="true"], [aria-current="page"]) {
      background: var(--tint);
      color: var(--accent);
    }
    &.square {
      width: 28px;
      padding: 0;
    }
    &.link {
      display: inline-block;
      max-width: 100%;
      min-height: 0;
      padding: 0;
      border: 0;
      border-radius: 2px;
      background: none;
      color: var(--accent);
      overflow: hidden;
      text-align: left;
      text-overflow: ellipsis;
      vertical-align: bottom;
      outline-offset: 0;
    }
    &.link:hover {
      text-decoration: underline;
    }
  }
  summary {
    width: fit-content;
    color: var(--muted);
    cursor: pointer;
    outline-offset: 2px;
    [open] > & {
      margin-bottom: 10px;
    }
  }
  progress {
    width: 100%;
    height: 6px;
    border: 0;
    border-radius: 3px;
    appearance: none;
    overflow: hidden;
    background: var(--hover);
    &::-webkit-progress-bar {
      background: none;
    }
    &::-webkit-progress-value {
      background: var(--accent);
    }
    &::-moz-progress-bar {
      background: var(--accent);
    }
    &:indeterminate {
      background: linear-gradient(var(--accent) 0 0) 0 / 30% no-repeat var(--hover);
      animation: sweep 1.1s ease-in-out infinite alternate;
    }
    &:indeterminate::-moz-progress-bar {
      background: none;
    }
  }
  @keyframes sweep {
    to {
      background-position: 100%;
    }
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  @media (prefers-reduced-motion: reduce) {
    * {
      animation: none !important;
    }
  }
  .icon {
    flex: none;
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .muted {
    color: var(--muted);
  }
  .warning {
    color: var(--warning);
  }
  .danger {
    color: var(--danger);
  }
  .success {
    color: var(--success);
  }
  .row {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
  }
  .wrap {
    flex-wrap: wrap;
  }
  .stack {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-width: 0;
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  .clip {
    min-width: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .clip-middle {
    display: flex;
    min-width: 0;
    overflow: hidden;
    & > * {
      white-space: pre;
    }
  }
  .prose {
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
  .field {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 4px;
    min-width: 0;
    font-size: 12px;
    color: var(--muted);
    & > * {
      color: var(--text);
      font-size: 13px;
    }
  }
  .badge {
    flex: none;
    padding: 0 6px;
    border-radius: 9px;
    background: var(--hover);
    color: var(--muted);
    font-size: 11px;
    font-weight: 600;
    line-height: 18px;
  }
  .swatch {
    display: inline-block;
    flex: none;
    width: 10px;
    height: 10px;
    border-radius: 3px;
  }
  .searchbox {
    position: relative;
    display: flex;
    align-items: center;
    min-width: 0;
    & > .icon {
      position: absolute;
      left: 8px;
      color: var(--muted);
      pointer-events: none;
    }
    & > input {
      width: 100%;
      padding-left: 30px;
    }
  }
  .tabs {
    display: flex;
    align-self: stretch;
    flex: none;
    & button {
      border: 0;
      border-radius: 0;
      background: none;
      color: var(--muted);
      font-weight: 500;
    }
    & button:hover {
      color: var(--text);
    }
    & button[aria-current="page"] {
      box-shadow: inset 0 -2px var(--accent);
      color: var(--text);
    }
  }
  .facts {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(0, 1fr);
    gap: 3px 20px;
    align-content: start;
    align-items: baseline;
    & dt {
      color: var(--muted);
    }
    & dt,
    & dd {
      overflow-wrap: anywhere;
    }
  }
  .notice {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 12px;
    width: min(520px, 100%);
    margin: auto;
    padding: 32px 20px;
    text-align: center;
    & > .icon {
      width: 28px;
      height: 28px;
      stroke-width: 1.1;
    }
    &.delayed {
      animation: appear 0.2s 0.15s backwards;
    }
  }
  .tooltip {
    position: absolute;
    top: 0;
    left: 0;
    z-index: 5;
    max-width: min(440px, 70%);
    padding: 6px 9px;
    border: 1px solid var(--border);
    border-radius: 6px;
    background: var(--background);
    box-shadow: 0 4px 14px #0003;
    font-size: 12px;
    overflow-wrap: anywhere;
    pointer-events: none;
    & b {
      display: block;
      font-weight: 600;
    }
  }
  .splitter {
    position: absolute;
    z-index: 4;
    touch-action: none;
    &:hover,
    &:focus-visible {
      outline: none;
      background: var(--accent);
    }
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
