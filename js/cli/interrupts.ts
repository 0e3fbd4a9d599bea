/** Lets a long-running command decide what Ctrl-C means. */

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Under npm or npx one Ctrl-C arrives twice: from the terminal, and passed on by the parent. */
const ECHO_MS = 300;

/**
 * Runs the next of the actions at each interrupt. Once they are used up, an interrupt ends the
 * process as usual. The result gives the signals back early.
 */
export function onInterrupts(...actions: (() => void)[]): () => void {
  let lastMs = -Infinity;
  function restore(): void {
    for (const signal of ENDING_SIGNALS) process.off(signal, handle);
  }
  function handle(signal: NodeJS.Signals): void {
    if (performance.now() - lastMs < ECHO_MS) return;
    lastMs = performance.now();
    const action = actions.shift();
    if (action) return action();
    restore();
    process.kill(process.pid, signal);
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, handle);
  return restore;
}
