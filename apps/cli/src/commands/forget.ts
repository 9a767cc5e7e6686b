import { FfsError, refusal } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { interruptSignal } from '../frame/exit.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatCount, formatSize } from '../frame/units.ts';
import { warnOfWriters } from '../history/grace.ts';
import { tellOfKeptImages } from '../history/kept.ts';

interface ForgetOptions extends CommonOptions {
  now?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  storeCommand(program, 'forget', {
    summary: 'purge a path from the present and all history',
    details:
      'The path and its conflict copies leave the volume and every version, snapshot and share, for good. ' +
      'Names that it had earlier, and other copies of it, must be forgotten too. "ffs gc" then frees the space.',
    examples: ['ffs forget vault /videos/raw', 'ffs forget vault /secret.txt --now'],
  })
    .argument('<path>', 'a file or folder, which may have been removed', volumePath)
    .option('--now', 'also free its space, even in a full store; no other device may be writing')
    .addOption(yesOption())
    .action(forget);
}

async function forget(address: string, path: string, options: ForgetOptions) {
  if (path === '/') throw new FfsError('usage', 'The root cannot be forgotten. Name what is in it.');
  await withVolume(address, options, {}, async (session) => {
    const { volume, out } = session;
    const history = featureOf(volume, 'history');
    await confirmOnTerminal(
      `Remove ${quote(path)} from the volume and from every version, snapshot and share, for good?`,
      options,
    );
    if (options.now) await warnOfWriters(session, 0, options);
    out.progress('Forgetting');
    const { states, freedBytes } = options.now
      ? await forgetAndFree(session, path)
      : { states: await history.forget(path), freedBytes: undefined };
    if (states === 0) {
      throw refusal('ENOENT', path, 'not in the volume, nor in any version or snapshot');
    }
    out.summary({ path, states, freedBytes }, [
      `Forgot ${quote(path)} in ${formatCount(states, 'state')}.`,
      freedBytes === undefined
        ? 'Its encrypted data stays in the store until "ffs gc" has freed it.'
        : `Freed ${formatSize(freedBytes)}.`,
    ]);
    if (options.now) await tellOfKeptImages(session);
  });
}

async function forgetAndFree({ volume, out }: Session, path: string) {
  const task = { ...out.task(interruptSignal()), graceMs: 0, keepVersions: true };
  const report = await featureOf(volume, 'upkeep').collect({ ...task, forget: [path] });
  return { states: report?.statesForgotten ?? 0, freedBytes: report?.freedBytes };
}
