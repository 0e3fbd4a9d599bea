/** What a file beside a run's profiles holds, by its name: `<host>.<suffix>`, or the suffix alone. */

import { FORMATS } from "../../engine/formats.js";

export interface FileRole {
  host: string;
  /** `remote` is an index that only an analysis service reads. */
  kind: "result" | "module" | "remote";
  /** For a stored result. */
  tool?: string;
}

const TOOL_BY_STEM = {
  overview_page: "overview_page",
  input_pipeline: "input_pipeline_analyzer",
  tensorflow_stats: "framework_op_stats",
  kernel_stats: "kernel_stats",
  op_profile: "op_profile",
  memory_profile: "memory_profile",
  memory_viewer: "memory_viewer",
  pod_viewer: "pod_viewer",
  tf_data_bottleneck_analysis: "tf_data_bottleneck_analysis",
  google_chart_demo: "google_chart_demo",
};
const STEMS_WITH_PROTO = ["overview_page", "input_pipeline", "tensorflow_stats", "kernel_stats"];

type Rule = [suffix: string, role: Omit<FileRole, "host">];

/** The first that fits counts. Each may be followed by `.gz`. */
const RULES: Rule[] = [
  ...FORMATS.filter(({ holds }) => holds === "programs").flatMap(({ suffixes }) =>
    suffixes.map((suffix): Rule => [suffix.slice(1), { kind: "module" }]),
  ),
  ["tracetable", { kind: "remote" }],
  ...Object.entries(TOOL_BY_STEM).flatMap(([stem, tool]) => {
    const formats = STEMS_WITH_PROTO.includes(stem) ? ["json", "pb"] : ["json"];
    return formats.map((format): Rule => [`${stem}.${format}`, { kind: "result", tool }]);
  }),
];

export function roleOf(fileName: string): FileRole | null {
  const name = fileName.replace(/\.gz$/, "");
  for (const [suffix, role] of RULES) {
    if (name === suffix) return { ...role, host: "" };
    if (name.endsWith(`.${suffix}`)) return { ...role, host: name.slice(0, -suffix.length - 1) };
  }
  return null;
}

/** Whether a file is worth showing to the engine. A logdir may also hold a whole data set. */
export function mayBeProfile(fileName: string): boolean {
  const name = fileName.replace(/\.(gz|zst)$/, "");
  const hasSuffix = FORMATS.some(({ suffixes }) =>
    suffixes.some((suffix) => name.endsWith(suffix)),
  );
  return (hasSuffix || name === "trace") && !roleOf(fileName);
}
