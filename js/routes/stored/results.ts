/** Serves the results that old profilers stored beside their traces. */

import type { DataTable } from "../../engine/index.js";
import { fetchLocation } from "../logdir/disk.browser.js";
import type { RunFile } from "../logdir/runs.js";
import { dataReply, gunzip, NoData, Refusal } from "../replies.js";
import { inputPipeline } from "./input-pipeline.js";
import { Message } from "./message.js";
import { kernelStats, opStats } from "./op-tables.js";
import { overview } from "./overview.js";
import { csvOf } from "../../engine/csv.js";

const CONVERTERS: Record<string, (message: Message) => unknown> = {
  overview_page: overview,
  input_pipeline_analyzer: inputPipeline,
  framework_op_stats: opStats,
  kernel_stats: kernelStats,
};

async function readStored({ data, path }: RunFile): Promise<{ blob: Blob; isGzip: boolean }> {
  const response = data instanceof Blob ? new Response(data) : await fetchLocation(data);
  if (!response.ok) throw new Refusal(500, `Cannot read ${path}: HTTP status ${response.status}.`);
  const blob = await response.blob();
  // By content, since a web server may have unzipped the file on the way.
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  return { blob, isGzip: first === 0x1f && second === 0x8b };
}

function isProto({ path }: RunFile): boolean {
  return /\.pb(\.gz)?$/.test(path);
}

async function decode(file: RunFile): Promise<unknown> {
  const { blob, isGzip } = await readStored(file);
  const content = new Response(isGzip ? gunzip(blob.stream()) : blob);
  try {
    if (!isProto(file)) return await content.json();
    return CONVERTERS[file.tool!]!(new Message(new Uint8Array(await content.arrayBuffer())));
  } catch (error) {
    throw new NoData(`${file.path} is damaged: ${(error as Error).message}`);
  }
}

/** JSON leaves as it was stored, gzipped or not. */
export async function storedJson(file: RunFile): Promise<Response> {
  if (isProto(file)) return dataReply(JSON.stringify(await decode(file)));
  const { blob, isGzip } = await readStored(file);
  const reply = dataReply(blob);
  if (isGzip) reply.headers.set("Content-Encoding", "gzip");
  return reply;
}

export async function storedCsv(file: RunFile): Promise<string> {
  const parts = [await decode(file)].flat() as (Partial<DataTable> | null)[];
  const table = parts.find((part) => part?.cols?.length);
  if (!table) throw new Refusal(500, `${file.path} holds no table.`);
  const { cols = [], rows = [] } = table;
  return csvOf({
    header: cols.map(({ label }) => label),
    rows: rows.map(({ c }) => cols.map((_, i) => c[i]?.v ?? null)),
    quoteAll: true,
  });
}
