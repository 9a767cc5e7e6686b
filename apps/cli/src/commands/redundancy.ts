import type { Redundancy } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, limitUploadOption, storeCommand } from '../frame/command.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatRedundancy, parseRedundancy } from '../frame/units.ts';
import { repairAndReport } from '../history/repair.ts';

export function register(program: Command): void {
  storeCommand(program, 'redundancy', {
    summary: 'show or change how many images may be lost',
    details:
      'A change applies to what is already stored too, so it reads the whole volume. ' +
      'If it is interrupted, "ffs repair" finishes it.',
    examples: ['ffs redundancy vault', 'ffs redundancy vault 8+2', 'ffs redundancy vault none'],
  })
    .argument('[K+M]', 'M spare images for every K, or "none"', parseRedundancy)
    .addOption(limitUploadOption())
    .action((address: string, wanted: Redundancy | undefined, options: CommonOptions) =>
      withVolume(address, options, { readOnly: !wanted }, async (session) => {
        const { volume, store, out } = session;
        const redundancy = wanted ?? featureOf(volume, 'upkeep').settings().redundancy;
        if (wanted) await change(session, wanted);
        else out.report({ redundancy: formatRedundancy(redundancy) }, [describe(redundancy)]);
        for (const warning of singleCopyWarnings(store, redundancy)) out.note(warning);
      }),
    );
}

async function change(session: Session, redundancy: Redundancy): Promise<void> {
  const upkeep = featureOf(session.volume, 'upkeep');
  await upkeep.configure({ redundancy });
  await repairAndReport(session, {
    before: { json: { redundancy: formatRedundancy(redundancy) }, line: describe(redundancy) },
  });
}

function describe({ data, parity }: Redundancy): string {
  if (parity === 0) return 'Redundancy is none: an image that is lost takes its files with it.';
  const space = Number(((data + parity) / data).toFixed(2));
  return `Redundancy is ${data}+${parity}: any ${parity} of ${data + parity} images may be lost, for about ${space} times the space.`;
}
