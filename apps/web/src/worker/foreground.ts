/** Work in the background looks up from its job this often, so that the page's calls get in. */
const SLICE_MS = 20;
/** A listing that waits for the store for longer than this no longer holds other work up. */
const LONGEST_WAIT_MS = 3000;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

let calls = 0;
let busySince = 0;
let lastBreak = 0;

/** Runs something that the visitor is waiting to see. */
export async function inForeground<Result>(work: () => Promise<Result>): Promise<Result> {
  if (calls++ === 0) busySince = performance.now();
  try {
    return await work();
  } finally {
    calls--;
  }
}

/** A long job awaits this between its steps. Steps that need no network would otherwise never let a message in. */
export async function giveWay(): Promise<void> {
  if (performance.now() - lastBreak < SLICE_MS) return;
  await pause(0);
  while (calls > 0 && performance.now() - busySince < LONGEST_WAIT_MS) await pause(SLICE_MS);
  lastBreak = performance.now();
}
