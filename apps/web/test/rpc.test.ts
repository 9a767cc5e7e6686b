import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expose, proxy } from 'comlink';
import { expect, onTestFinished, test } from 'vitest';
import { connectTo, extendComlink } from '../src/worker/rpc.ts';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');
extendComlink();

/** Finalizers run in a later task than the collection. */
async function answerAfterCollections(): Promise<string> {
  for (let round = 0; round < 3; round++) {
    collectGarbage();
    await sleep(10);
  }
  return 'answer';
}

const service = {
  answer: answerAfterCollections,
  open: () => proxy({ answer: answerAfterCollections }),
  callBack: (callback: () => Promise<string>) => callback(),
};

function serve(): MessagePort {
  const { port1, port2 } = new MessageChannel();
  expose(service, port1);
  onTestFinished(() => port1.close());
  return port2;
}

const connect = () => connectTo<typeof service>(serve());

test.each([
  ['a connection', () => connect().answer()],
  [
    'an object that a call gave',
    () =>
      connect()
        .open()
        .then((opened) => opened.answer()),
  ],
  ['a callback', () => connect().callBack(answerAfterCollections)],
])('a call is answered although nothing else refers to %s', { timeout: 10_000 }, async (_, call) => {
  expect(await call()).toBe('answer');
});
