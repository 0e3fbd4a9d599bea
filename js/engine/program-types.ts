/** Compiled XLA programs. The tables `programs` and `instructions` list them. */

export interface ProgramChoice {
  /** Its label, such as `jit_step(12)`, its name, its id or a part of these. The costliest by default. */
  program?: string;
  /** Whose times to give. The sum of all hosts by default. */
  host?: number;
}

export interface InstructionChoice extends ProgramChoice {
  /** A computation's name stands for its root. The costliest instruction by default. */
  instruction?: string;
}

/** Both are `null` for what did not run on its own, such as an instruction inside a fusion. */
export interface InstructionTime {
  /** Of all its runs, less that of the instructions inside it. */
  deviceMs: number | null;
  calls: number | null;
}

/** A text is empty where the program does not say. */
export interface InstructionSummary extends InstructionTime {
  name: string;
  opcode: string;
  shape: string;
  layout: string;
  sharding: string;
  /** The framework's name for it, with its name scopes. */
  scope: string;
  source: string;
  computation: string;
}

export interface Instruction extends InstructionSummary {
  program: string;
  text: string;
  backendConfig: string;
  /** Its place in the program's text, from 0. */
  line: number;
  /** Its longest run. */
  event: number | null;
  /** The first instruction that calls its computation. */
  caller: string | null;
  operands: string[];
  users: string[];
  /** The computations that it calls. */
  called: string[];
  /** `file:line:function`, innermost first. */
  stack: string[];
}

export interface ProgramTextOptions extends ProgramChoice {
  /** Only lines with each of these words, also in their metadata. Case does not matter. */
  search?: string;
  /** Adds each instruction's framework op, source and backend settings. */
  metadata?: boolean;
  offset?: number;
  /** All lines by default. */
  limit?: number;
}

export interface ProgramLine extends InstructionTime {
  /** Its place in the whole text, from 0. */
  line: number;
  text: string;
  instruction: string | null;
}

export interface ProgramText {
  program: string;
  /** The lines that pass `search`, before `offset` and `limit`. */
  totalLines: number;
  /** The time of the program's costliest instruction. */
  mostMs: number;
  lines: ProgramLine[];
}

export interface ProgramGraphOptions extends InstructionChoice {
  /** How many edges away from the instruction to go. 3 by default. */
  distance?: number;
  /** The instructions whose called computations are shown in place. */
  open?: readonly string[];
  openFusions?: boolean;
}

export interface GraphNode extends InstructionSummary {
  /** The node that was opened to show it. */
  inside: string | null;
  canOpen: boolean;
  isOpen: boolean;
  /** Its operands and users that are not among the nodes. */
  hiddenNeighbours: number;
}

export interface ProgramGraph {
  program: string;
  centre: string;
  /** The limits of 100 nodes of a computation, and 300 in all, left some out. */
  isCutShort: boolean;
  nodes: GraphNode[];
  /** From an operand to its user. */
  edges: { from: string; to: string }[];
}
