import { hasCode } from '@ffs/core';
import { listJournals } from '@ffs/machine';
import type { Command } from 'commander';
import { defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { formatSize } from '../frame/units.ts';
import { describe } from '../status/describe.ts';
import { gather, type StatusOptions } from '../status/gather.ts';

export function register(program: Command): void {
  defineCommand(program, 'status', {
    summary: 'show size, space, what waits for the store, and conflicts',
    details:
      'A mount point or a synced folder needs no password. With the store away, it shows what this machine knows.',
    examples: ['ffs status vault', 'ffs status ~/mounted-vault', 'ffs status vault --quick --json'],
  })
    .argument('<store>', 'a store, a mount point or a synced folder')
    .option('--quick', 'leave out the gains, which take a walk through the whole tree')
    .action(async (address: string, options: StatusOptions) => {
      const out = new Output(options);
      try {
        const report = await gather(address, options);
        out.report(report, describe(report));
      } catch (error) {
        if (hasCode(error, 'unreachable', 'restricted')) await mentionJournals(out);
        throw error;
      } finally {
        // A request to a silent store may still be waiting.
        void out.drained().then(() => setTimeout(() => process.exit(), 1000).unref());
      }
    });
}

/** With the store away, what waits for it is the first thing that its owner wants to know. */
async function mentionJournals(out: Output): Promise<void> {
  const bytes = (await listJournals()).reduce((sum, journal) => sum + journal.bytes, 0);
  if (bytes > 0) out.warn(`${formatSize(bytes)} written through mounts on this machine is pending.`);
}
