import { hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { nodePlatform } from '@ffs/core/node';
import { runTask, type TaskResult } from '@ffs/core/tasks';
import type { BatchMessage } from './pool.ts';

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
    // A buffer of this size may be one that Node shares among many arrays.
    if (result)
      result.arrays = result.arrays.map((array) =>
        array.buffer.byteLength === Buffer.poolSize ? new Uint8Array(array) : array,
      );
    results.push(result);
  }
  const moved = results.flatMap((result) => result?.arrays ?? []);
  parentPort?.postMessage(
    results,
    moved.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

let last = Promise.resolve();
parentPort?.on('message', (batch: BatchMessage) => {
  last = last.then(() => answer(batch));
});
