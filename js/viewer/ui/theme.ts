/** Every colour of the viewer. The style sheet and the canvases both read them from here. */

import type { StepPart } from "../../engine/analysis-types.js";

export const FONT_FAMILY = `-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Liberation Sans", sans-serif`;

const LIGHT_COLOURS = {
  background: "#ffffff",
  surface: "#f6f7f9",
  hover: "#eaecf1",
  border: "#dfe2e9",
  grid: "#eef0f4",
  text: "#1a2030",
  muted: "#586174",
  accent: "#3f51d6",
  onAccent: "#ffffff",
  tint: "#e9ecfd",
  highlight: "#d97a00",
  warning: "#8a5200",
  danger: "#b42332",
  success: "#17703f",
};

export interface Theme {
  colours: typeof LIGHT_COLOURS;
  /** Fills for slices. `colours.text` can be read on each. */
  slices: readonly string[];
  parts: Record<StepPart, string>;
}

const LIGHT: Theme = {
  colours: LIGHT_COLOURS,
  slices: [
    "#93bbf2",
    "#f5b588",
    "#92d3ab",
    "#f2a3ab",
    "#bca9ee",
    "#83d1d8",
    "#edd27e",
    "#e5a8d8",
    "#b7d583",
    "#a9b9d4",
    "#dcb999",
    "#a3adf5",
  ],
  parts: {
    input: "#ec9340",
    compute: "#5b7fe6",
    communication: "#36a897",
    launch: "#a57be0",
    compilation: "#df6580",
    idle: "#c3c9d5",
  },
};

const DARK: Theme = {
  colours: {
    background: "#12151c",
    surface: "#191d27",
    hover: "#252b39",
    border: "#2c3342",
    grid: "#1d222d",
    text: "#e9ecf3",
    muted: "#9ca6b9",
    accent: "#93a3ff",
    onAccent: "#11142a",
    tint: "#242b4d",
    highlight: "#ffb545",
    warning: "#f0b65c",
    danger: "#ff8f98",
    success: "#6fd39b",
  },
  slices: [
    "#3a67a8",
    "#9c5a2c",
    "#2f7552",
    "#a34655",
    "#6852ad",
    "#27737d",
    "#7f691f",
    "#914985",
    "#54732b",
    "#506283",
    "#805e42",
    "#4c57b8",
  ],
  parts: {
    input: "#e08f45",
    compute: "#6585e8",
    communication: "#3aa898",
    launch: "#a680dd",
    compilation: "#db6c85",
    idle: "#4a5367",
  },
};

export function themeFor(dark: boolean): Theme {
  return dark ? DARK : LIGHT;
}

/** The theme as custom properties: `onAccent` becomes `--on-accent`. */
export function themeProperties(dark: boolean): string {
  const { colours, parts } = themeFor(dark);
  const properties = Object.entries({ ...colours, ...parts }).map(
    ([name, colour]) =>
      `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}:${colour};`,
  );
  return `color-scheme:${dark ? "dark" : "light"};${properties.join("")}`;
}

/** Picks a name's place in `Theme.slices`. Digits are ignored, so `fusion.12` looks like `fusion.13`. */
export function colourIndex(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < Math.min(name.length, 96); i++) {
    const code = name.charCodeAt(i);
    if (code < 0x30 || code > 0x39) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return (hash >>> 8) % LIGHT.slices.length;
}

export function sliceColour(theme: Theme, name: string): string {
  return theme.slices[colourIndex(name)] ?? theme.colours.accent;
}

export function withAlpha(colour: string, alpha: number): string {
  return (
    colour +
    Math.round(alpha * 255)
      .toString(16)
      .padStart(2, "0")
  );
}
