/** What fills the memory, for a trace's allocators, a snapshot's and a compiled program's plan alike. */

/** Counts an allocator's allocations and frees from 0. Without a choice, the peak is meant. */
export interface MomentChoice {
  moment?: number;
  /** The last moment up to this time. A program has no times. */
  atMs?: number;
}

export interface AllocatorName {
  /** For a program, its label. */
  allocator: string;
  /** `null` for a program. */
  host: number | null;
}

/** The first of `allocators()` by default. */
export type AllocatorChoice = Partial<AllocatorName>;

export interface MemoryOptions extends AllocatorChoice, MomentChoice {
  /** The levels of `tree`. By stack by default. */
  groupBy?: "stack" | "module" | "op";
}

/** Where to see a block: its event or, in a program, its instruction. */
export interface BlockPlace {
  event: number | null;
  instruction: string | null;
}

export interface MemoryNode extends BlockPlace {
  name: string;
  /** An earlier node's index, or -1. */
  parent: number;
  bytes: number;
  selfBytes: number;
  blocks: number;
}

/** A request that did not fit. */
export interface MemoryFailure {
  moment: number;
  place: number;
  event: number;
  requestedBytes: number;
  /** Enough was free, but no piece of it served. */
  isFragmented: boolean;
  why: string;
}

/** A place is a time in milliseconds or, in a program, a moment. */
export interface Memory extends AllocatorName {
  source: "trace" | "snapshot" | "program";
  program: string | null;
  /** The places of the first and the last moment. */
  start: number;
  end: number;
  moments: number;
  blocks: number;
  peakMoment: number;
  peakBytes: number;
  /** The names of a program's memory spaces, which serve as allocators. */
  spaces: string[];
  /** Why some of the memory has no owner, and how to record it. */
  notes: string[];
  /** The first 20. */
  failures: MemoryFailure[];

  /** The rest is about the chosen moment. */
  moment: number;
  place: number;
  instruction: string | null;
  usedBytes: number;
  reservedBytes: number | null;
  /** Of `usedBytes`, what layouts or the allocator added. */
  paddingBytes: number;
  /** What is reserved and not used. Only a snapshot says where it lies. */
  freePieces: { count: number; totalBytes: number; largestBytes: number } | null;
  /** All roles, in the order that a chart numbers them. They add up to `usedBytes`. */
  roles: {
    role: string;
    bytes: number;
    /** At any moment. */
    occurs: boolean;
  }[];
  tree: MemoryNode[];
}

export interface MemoryChartOptions extends AllocatorChoice {
  /** Places. */
  start: number;
  end: number;
  /** At most 8,192. */
  columns: number;
}

/** Each column shows its fullest moment. */
export interface MemoryChart {
  /** 2^32 - 1 for a column before the first moment. */
  moments: Uint32Array;
  usedBytes: Float64Array;
  /** Empty where it is not recorded. */
  reservedBytes: Float64Array;
  /** For each role in turn, by column. */
  roleBytes: Float64Array;
  /** The 1,500 blocks that take the most room, by role and then from the oldest. */
  bands: {
    /** For `memoryBlock()`. */
    block: Uint32Array;
    firstColumn: Uint32Array;
    endColumn: Uint32Array;
    bytes: Float64Array;
    role: Uint8Array;
  };
}

export interface MemoryBlock extends BlockPlace {
  bytes: number;
  role: string;
  op: string;
  module: string;
  source: string;
  shape: string;
}
