import type { Page } from "../state/public-types.js";

export const PAGE_TITLES: Record<Page, string> = {
  timeline: "Timeline",
  overview: "Overview",
  tools: "Tools",
  hosts: "Hosts",
  query: "Query",
  compare: "Compare",
  programs: "Programs",
  memory: "Memory",
};
