import { FfsError, refusal } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { confirmOnTerminal, yesOption } from '../frame/consent.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';

export function register(program: Command): void {
  storeCommand(program, 'forget', {
    summary: 'purge a path from the present and all history',
    details:
      'The path and its conflict copies leave the volume and every version, snapshot and share, for good. ' +
      'Names that it had earlier, and other copies of it, must be forgotten too. "ffs gc" then frees the space.',
    examples: ['ffs forget vault /videos/raw', 'ffs forget vault /secret.txt && ffs gc vault --grace 0'],
  })
    .argument('<path>', 'a file or folder, which may have been removed', volumePath)
    .addOption(yesOption())
    .action(forget);
}

async function forget(address: string, path: string, options: CommonOptions & { yes?: boolean }) {
  if (path === '/') throw new FfsError('usage', 'The root cannot be forgotten. Name what is in it.');
  await withVolume(address, options, {}, async ({ volume, out }) => {
    const history = featureOf(volume, 'history');
    await confirmOnTerminal(
      `Remove ${quote(path)} from the volume and from every version, snapshot and share, for good?`,
      options,
    );
    out.progress('Forgetting');
    const states = await history.forget(path);
    if (states === 0) {
      throw refusal('ENOENT', path, 'not in the volume, nor in any version or snapshot');
    }
    out.summary({ path, states }, [
      `Forgot ${quote(path)} in ${formatCount(states, 'state')}.`,
      'Its encrypted data stays in the store until "ffs gc" has freed it.',
    ]);
  });
}
