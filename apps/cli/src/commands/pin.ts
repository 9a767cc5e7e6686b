import type { PinnedPath } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatSize } from '../frame/units.ts';
import { askMountOf } from '../mount/remote.ts';

export function register(program: Command): void {
  defineCommand(program, 'pin', {
    summary: 'keep a path of a mount on this machine, for use offline',
    details:
      'It waits until all of it is here, as ciphertext, and the mount keeps it current. The mount needs --cache. ' +
      '"ffs status" lists the pins.',
    examples: ['ffs pin ~/vault/documents'],
  })
    .argument('<path...>', 'a file or folder in a mount')
    .action(async (paths: string[], options: CommonOptions) => {
      const out = new Output(options);
      const pins: PinnedPath[] = [];
      for (const path of paths) {
        out.progress(`Fetching ${quote(path)}`);
        const pin = await askMountOf<PinnedPath>(path, 'pin').catch((error) => out.fail(error));
        if (pin) pins.push(pin);
      }
      out.endProgress();
      if (pins.length === 0) return;
      out.summary(
        { pins },
        pins.map(
          ({ path, bytes = 0 }) => `Pinned ${quote(path)} (${formatSize(bytes)}). It is on this machine.`,
        ),
      );
    });
}
