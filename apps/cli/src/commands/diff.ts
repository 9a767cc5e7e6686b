import { type Difference, FfsError, refusal } from '@ffs/core';
import type { Command } from 'commander';
import { type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, withVolume } from '../frame/session.ts';
import { momentOf } from '../history/moment.ts';
import { statToJson } from '../history/states.ts';

const SIGNS = { added: '+', removed: '-', changed: 'M', attributes: 'a' };

export function register(program: Command): void {
  storeCommand(program, 'diff', {
    summary: 'list what differs between two states',
    details: 'A line starts with + (added), - (removed), M (new contents) or a (only mode, owner or time).',
    examples: ['ffs diff vault 1d', 'ffs diff vault monday friday', 'ffs diff vault 2024-06-30 /documents'],
  })
    .argument('<from>', "a snapshot's name, a time or an age, as for --at")
    .argument('[to]', 'the same (default: the present)')
    .argument('[path]', 'only this file or folder')
    .action(diff);
}

async function diff(
  address: string,
  from: string,
  second: string | undefined,
  third: string | undefined,
  options: CommonOptions,
): Promise<void> {
  // No snapshot's name holds a slash, so a path may stand in the place of TO.
  const [to, given] = third === undefined && second?.startsWith('/') ? [undefined, second] : [second, third];
  if (from.startsWith('/') || to?.startsWith('/')) {
    throw new FfsError('usage', 'The states come before the path, as in: ffs diff STORE 1d /documents');
  }
  const path = volumePath(given ?? '/');
  await withVolume(address, options, { readOnly: true }, async ({ volume, out }) => {
    const history = featureOf(volume, 'history');
    const before = await momentOf(history, from);
    const after = to === undefined ? undefined : await momentOf(history, to);
    const sides = [await history.at(before), after === undefined ? volume : await history.at(after)];
    // A mistyped path must not read as one that has not changed.
    if (!(await sides[0].stat(path)) && !(await sides[1].stat(path))) {
      throw refusal('ENOENT', path, 'no such file or folder in either state');
    }
    const differences = history.diff(before, after, path);
    const count = await out.list(differences, toJson, toLine);
    if (count === 0 && !out.json) out.note('Nothing differs.');
  });
}

function toJson({ path, change, before, after }: Difference) {
  return { path, change, before: statToJson(before), after: statToJson(after) };
}

function toLine({ path, change, before, after }: Difference): string {
  const isFolder = (after ?? before)?.kind === 'directory' && path !== '/';
  return `${SIGNS[change]} ${quote(isFolder ? `${path}/` : path)}`;
}
