import { FfsError } from '@ffs/core';
import { savedNames } from '@ffs/machine';
import type { Command } from 'commander';
import { type CommonOptions, defineCommand } from '../frame/command.ts';
import { checkNewName, saveName } from '../frame/names.ts';
import { Output, table } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { addressOf, isLink, withoutKey } from '../frame/store.ts';

export function register(program: Command): void {
  const group = defineCommand(program, 'name', {
    summary: 'save short names for stores',
    details: 'A saved name works wherever a store does. Write ./NAME for a folder that is called the same.',
    examples: ['ffs name add vault /mnt/backup/vault', 'ffs ls vault', 'ffs name remove vault'],
  });

  defineCommand(group, 'add', { summary: 'save a name for a store' })
    .argument('<name>', 'letters, digits, ".", "_" and "-"')
    .argument('<store>', 'a folder, an address or a share link')
    .action(async (name: string, store: string, options: CommonOptions) => {
      await checkNewName(name, options);
      const own = await addressOf(store, options);
      const given = (await savedNames()).get(store) ?? store;
      await saveName(name, isLink(given) ? given : own);
      new Output(options).summary({ name, store: own }, [`${name} now stands for ${quote(own)}.`]);
    });

  defineCommand(group, 'list', { summary: 'list the saved names' }).action(async (options: CommonOptions) => {
    const names = [...(await savedNames())].map(([name, store]) => ({ name, store: withoutKey(store) }));
    new Output(options).report(names, table(names.map(({ name, store }) => [quote(name), quote(store)])));
  });

  defineCommand(group, 'remove', { summary: 'forget a name; the store stays as it is' })
    .argument('<name>', 'a saved name')
    .action(async (name: string, options: CommonOptions) => {
      if (!(await savedNames()).has(name)) {
        throw new FfsError('ENOENT', `No store is saved as ${quote(name)}. "ffs name list" shows the names.`);
      }
      await saveName(name, undefined);
      new Output(options).summary({ removed: name }, []);
    });
}
