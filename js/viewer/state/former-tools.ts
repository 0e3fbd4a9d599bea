import type { Page, ViewState } from "./public-types.js";

/** Links name the tools of the profile plugin, whose pages these tables have replaced. */
const TABLE_BY_TOOL = new Map([
  ["framework_op_stats", "ops"],
  ["op_profile", "op_tree"],
  ["kernel_stats", "kernel_totals"],
  ["hlo_stats", "xla_ops"],
  ["roofline_model", "roofline"],
  ["input_pipeline_analyzer", "input_ops"],
  ["tf_data_bottleneck_analysis", "data_pipelines"],
  ["pod_viewer", "steps"],
]);

const PAGE_BY_TOOL = new Map<string, Page>([
  ["overview_page", "overview"],
  ["memory_profile", "memory"],
]);

/** The page and the table that a view opens on. */
export function placeOf({ page = "timeline", tool }: ViewState): {
  page: Page;
  tool: string | null;
} {
  if (tool === undefined) return { page, tool: null };
  const ownPage = PAGE_BY_TOOL.get(tool);
  if (ownPage) return { page: page === "tools" ? ownPage : page, tool: null };
  return { page, tool: TABLE_BY_TOOL.get(tool) ?? tool };
}
