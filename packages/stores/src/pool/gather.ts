import { FfsError, throwIfCancelled } from '@ffs/core';
import type { Member } from './member.ts';

/** Once one member has answered, another may stay silent this long. */
const STRAGGLER_MS = 20_000;

export interface Answer<T> {
  member: Member;
  value: T;
}

/**
 * Asks all members at once, and gives the answers in the order in which they came. A member that fails or
 * hangs is marked absent and left out. It throws only if none answers.
 */
export async function gather<T>(
  members: Member[],
  ask: (member: Member, signal: AbortSignal, onProgress: () => void) => Promise<T>,
  signal?: AbortSignal,
): Promise<Answer<T>[]> {
  throwIfCancelled(signal);
  if (members.every((member) => member.outage.current))
    for (const member of members) member.outage.set(undefined);
  const answers: Answer<T>[] = [];
  const running: AbortController[] = [];
  const cancel = () => {
    for (const controller of running) controller.abort();
  };

  async function follow(member: Member): Promise<void> {
    const controller = new AbortController();
    running.push(controller);
    let timer: ReturnType<typeof setTimeout> | undefined;
    let giveUp: (error: Error) => void;
    const silent = new Promise<never>((_resolve, reject) => {
      giveUp = reject;
    });
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(
        () => (answers.length > 0 ? giveUp(new Error('no answer in time')) : wait()),
        STRAGGLER_MS,
      );
    };
    wait();
    try {
      const value = await Promise.race([
        ask(member, controller.signal, () => controller.signal.aborted || wait()),
        silent,
      ]);
      answers.push({ member, value });
    } catch (error) {
      if (!signal?.aborted && !member.outage.current) member.markAbsent(error);
    } finally {
      controller.abort();
      clearTimeout(timer);
    }
  }

  signal?.addEventListener('abort', cancel);
  await Promise.all(members.map(follow));
  signal?.removeEventListener('abort', cancel);
  throwIfCancelled(signal);
  if (answers.length === 0) {
    const reasons = members.map((member) => member.outage.current?.message).join(' ');
    throw new FfsError('unreachable', `No member of the pool answers. ${reasons}`);
  }
  return answers;
}
