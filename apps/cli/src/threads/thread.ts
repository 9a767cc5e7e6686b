import { hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { nodePlatform } from '@ffs/core/node';
import { runTask, type TaskResult } from '@ffs/core/tasks';
import type { BatchMessage } from './pool.ts';

/** Shorter arrays may lie in a buffer that Node shares among many. */
const OWN_BUFFER_BYTES = Buffer.poolSize;
/** Copying so little is cheaper than handing it over. */
const COPIED_BYTES = 64;

const platform = { ...nodePlatform, sha256: (data: Uint8Array) => hash('sha256', data, 'buffer') };

async function answer({ memory, tasks }: BatchMessage): Promise<void> {
  const results: (TaskResult | undefined)[] = [];
  let at = 0;
  for (const { lengths, ...task } of tasks) {
    const arrays = lengths.map((length) => {
      at += length;
      return new Uint8Array(memory, at - length, length);
    });
    // The main thread does a failed task again, and so has the error first-hand.
    const result = await runTask(platform, { ...task, arrays }).catch(() => undefined);
    if (result)
      result.arrays = result.arrays.map((array) =>
        array.length > OWN_BUFFER_BYTES ? array : new Uint8Array(array),
      );
    results.push(result);
  }
  const moved = results
    .flatMap((result) => result?.arrays ?? [])
    .filter(({ length }) => length > COPIED_BYTES);
  parentPort?.postMessage(
    results,
    moved.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

let last = Promise.resolve();
parentPort?.on('message', (batch: BatchMessage) => {
  last = last.then(() => answer(batch));
});
