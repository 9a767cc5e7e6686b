import { deviceName } from '@ffs/client/node';
import { checkDeviceName, FfsError } from '@ffs/core';
import { updateSettings } from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';

export function register(program: Command): void {
  defineCommand(program, 'device', {
    summary: "show or set this machine's name in versions and conflict copies",
    details: 'It is the host name by default, FFS_DEVICE if that is set, and none under --no-trace.',
    examples: ['ffs device', 'ffs device laptop', "ffs device ''"],
  })
    .argument('[name]', 'the new name, or an empty one for none')
    .option('--reset', 'go back to the host name')
    .action(device);
}

async function device(name: string | undefined, options: CommonOptions & { reset?: boolean }): Promise<void> {
  const out = new Output(options);
  const changes = name !== undefined || options.reset;
  if (name !== undefined && options.reset) throw new FfsError('usage', 'Give a name or --reset, not both.');
  if (changes && !options.trace) throw new FfsError('usage', 'With --no-trace, no name is saved or used.');
  checkDeviceName(name ?? '');
  if (changes) await updateSettings({ device: name });
  if (changes && process.env.FFS_DEVICE !== undefined)
    out.warn('FFS_DEVICE is set, and comes before the saved name.');
  const current = options.trace ? await deviceName() : '';
  const json = { device: current || null };
  if (changes)
    out.summary(json, [
      current ? `This machine is now called ${quote(current)}.` : 'This machine now has no name.',
    ]);
  else out.report(json, current ? [quote(current)] : []);
}
