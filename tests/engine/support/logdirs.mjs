/** Folders as jobs leave them, each with its runs: newest first, as the names of their hosts. */

import { gzipSync } from "node:zlib";
import { handlerName, mergedFile, mergers, rankEvents, rankFile } from "./ranks.mjs";

const RANKS = [0, 1];
const TWO_RANKS = ["rank 0", "rank 1"];
const forRanks = (entriesOf) => Object.fromEntries(RANKS.flatMap(entriesOf));

function job(atS, firstPid, options = {}) {
  return forRanks((rank) => {
    const pid = firstPid + rank;
    return [[handlerName(`node_${pid}`, atS), rankFile({ rank, pid, atS, ...options })]];
  });
}

const alone = (worker, atS, options) => ({
  [handlerName(worker, atS)]: rankFile({ atS, ...options }),
});

const inFolders = (pathOf, options) =>
  forRanks((rank) => [[pathOf(rank), rankFile({ rank, ...options })]]);
const merged = mergedFile(
  RANKS.map((rank) => rankEvents({ rank })),
  undefined,
  { base: "none" },
);

export const logdirs = {
  "cycles of two ranks": {
    files: {
      ...job(1, 100),
      ...job(6, 100, { firstStep: 11 }),
      ...job(900, 100, { firstStep: 99 }),
    },
    runs: [TWO_RANKS],
    steps: 30,
  },
  "cycles of one process, whose base of time comes last": {
    files: {
      ...alone("node_100", 1, { base: "tail" }),
      ...alone("node_100", 61, { base: "tail", firstStep: 11 }),
    },
    runs: [["node_100"]],
    steps: 10,
  },
  "cycles under names of the user's own": {
    files: {
      "trace_5.json": rankFile({ rank: 0, worldSize: 1 }),
      "trace_10.json.gz": gzipSync(rankFile({ rank: 0, worldSize: 1, atS: 40, firstStep: 6 })),
    },
    runs: [["rank 0"]],
    steps: 10,
  },
  "a server's stages": {
    files: forRanks((rank) => [
      [`17.5-TP-${rank}-EXTEND.trace.json`, rankFile({ rank })],
      [`17.5-TP-${rank}-DECODE.trace.json`, rankFile({ rank, atS: 2 })],
    ]),
    runs: [TWO_RANKS],
    steps: 20,
  },
  "a job, and the same job soon after": {
    files: { ...job(1, 100), ...job(8, 200, { steps: 3 }) },
    runs: [TWO_RANKS, TWO_RANKS],
    steps: 6,
  },
  "two jobs of cycles, with the same pids and names": {
    files: {
      ...job(1, 100),
      ...job(6, 100, { firstStep: 11 }),
      ...job(600, 100, { steps: 2 }),
      ...job(606, 100, { steps: 2, firstStep: 11 }),
    },
    runs: [TWO_RANKS, TWO_RANKS],
    steps: 8,
  },
  "two jobs without ranks": {
    files: { ...alone("node_41", 1, { pid: 41 }), ...alone("node_42", 7, { pid: 42, steps: 3 }) },
    runs: [["node_42"], ["node_41"]],
    steps: 3,
  },
  "two recordings of one process, each counting its steps anew": {
    files: { "before.json": rankFile({}), "after.json": rankFile({ atS: 5, steps: 3 }) },
    runs: [["after"], ["before"]],
    steps: 3,
  },
  "ranks whose clocks are minutes apart": {
    files: { "a.json": rankFile({ rank: 1, atS: 200 }), "b.json": rankFile({ rank: 0 }) },
    runs: [TWO_RANKS],
    steps: 10,
  },
  "ranks that are stated after the events": {
    files: forRanks((rank) => [[`activities_${9 - rank}.json`, rankFile({ rank, info: "tail" })]]),
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a front end that starts early": {
    files: { ...job(60, 100), ...alone("node_50.async_llm", 1, { pid: 50, steps: 1 }) },
    runs: [[...TWO_RANKS, "node_50.async_llm"]],
  },
  "a merged copy beside its ranks": {
    files: { ...job(1, 100), "merged-17.5.trace.json": merged },
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a merged copy of any name, beside one of its ranks": {
    files: { "one.json": rankFile({ rank: 1 }), "all.json": merged },
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a merged copy whose times were moved": {
    files: {
      ...job(1, 100),
      "all.json": mergedFile(
        RANKS.map((rank) => rankEvents({ rank, atS: 0.5 })),
        mergers["an argument"],
      ),
    },
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a folder for each rank": {
    files: inFolders((rank) => `dp_rank_${rank}/trace.json`),
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a folder for each rank, which only the folder states": {
    files: inFolders((rank) => `rank${rank}_ascend_pt/OUTPUT/trace_view.json`, { info: "none" }),
    runs: [TWO_RANKS],
    steps: 10,
  },
  "a folder for each machine": {
    files: inFolders((rank) => `${["oak", "elm"][rank]}/profiles/trace.json`),
    runs: [TWO_RANKS],
    steps: 10,
  },
  "folders of ranks in folders of machines": {
    files: Object.fromEntries(
      [0, 1, 2, 3].map((rank) => [
        `node${rank >> 1}/rank${rank}/trace.json`,
        rankFile({ rank, worldSize: 4 }),
      ]),
    ),
    runs: [[...TWO_RANKS, "rank 2", "rank 3"]],
    steps: 20,
  },
  "a sweep over LoRA's rank": {
    files: { "lora_rank_8/a.json": rankFile({}), "lora_rank_16/a.json": rankFile({ pid: 300 }) },
    runs: [["a"], ["a"]],
    steps: 5,
  },
  "a script and its settings beside the ranks": {
    files: {
      ...job(1, 100),
      "record.py": '"""Records a job: see docs/recording.md."""\nimport torch\n',
      "truth.json": '{"late": 1}',
    },
    runs: [TWO_RANKS],
    steps: 10,
  },
};
