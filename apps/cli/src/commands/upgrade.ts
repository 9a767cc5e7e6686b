import { AFTER_UPGRADE, BEFORE_UPGRADE } from '@ffs/client';
import { hasCode } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand } from '../frame/command.ts';
import { confirm, yesOption } from '../frame/consent.ts';
import { featureOf, requireWritable, withVolume } from '../frame/session.ts';

export function register(program: Command): void {
  storeCommand(program, 'upgrade', {
    summary: 'make a format 1 volume format 2',
    details:
      'It rewrites no data, and keeps snapshots, shares and passwords. The first release of FFS then refuses ' +
      'the volume. If it is interrupted, run it again.',
    examples: ['ffs upgrade vault', 'ffs upgrade vault --yes'],
  })
    .addOption(yesOption())
    .action(upgrade);
}

function upgrade(address: string, options: CommonOptions & { yes?: boolean }): Promise<void> {
  return withVolume(address, options, {}, async ({ volume, out }) => {
    const upkeep = featureOf(volume, 'upkeep');
    requireWritable(volume);
    if (volume.formatVersion === 1) {
      out.note(BEFORE_UPGRADE);
      await confirm('Upgrade the volume?', options);
    }
    out.progress('Upgrading');
    const upgraded = await upkeep.upgrade().catch((error) => {
      if (hasCode(error, 'unreachable', 'restricted', 'full'))
        out.warn('The upgrade has not finished, and nothing is lost. Run it again.');
      throw error;
    });
    out.summary(
      { upgraded, formatVersion: volume.formatVersion, toUpdate: upgraded ? AFTER_UPGRADE : [] },
      upgraded
        ? ['The volume is now format 2. What to update:', ...AFTER_UPGRADE.map((line) => `- ${line}`)]
        : ['The volume is format 2 already.'],
    );
  });
}
