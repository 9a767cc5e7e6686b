import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, writeTree } from '../support/index.ts';
import { newVolume } from './volume.ts';

const inBackticks = (text: string) => [...text.matchAll(/`([^`]+)`/g)].map(([, word]) => word);

/** The fields that the manual promises, by command. */
const PROMISED = new Map(
  [...readFileSync(join(REPOSITORY, 'docs/json.md'), 'utf8').matchAll(/^\| (`.*`) \| (.*) \|$/gm)].flatMap(
    ([, commands, fields]) => inBackticks(commands).map((command) => [command, inBackticks(fields)] as const),
  ),
);

const SESSION = [
  ['put', 'store in /in -v'],
  ['get', 'store /in out'],
  ['ls', 'store /in'],
  ['snapshot create', 'store monday'],
  ['mkdir', 'store /new'],
  ['mv', 'store /new /moved'],
  ['rm', 'store /in/file'],
  ['diff', 'store monday'],
  ['log', 'store /in'],
  ['find', 'store file --history'],
  ['restore', 'store /in/file'],
  ['forget', 'store /moved'],
  ['snapshot remove', 'store monday'],
  ['share create', 'store /in'],
  ['share list', 'store --links'],
  ['rekey --dry-run', 'store'],
  ['share revoke', 'store /in'],
  ['passwd list', 'store'],
  ['status', 'store'],
  ['gc', 'store'],
  ['check', 'store'],
  ['repair', 'store'],
  ['config', 'store'],
  ['doctor', 'store'],
  ['copy', 'store copy'],
  ['pool add', 'store second'],
  ['pool status', 'pool'],
  ['name list', ''],
  ['wipe-local', '--dry-run'],
];

test('--json gives the fields that the manual promises, and no others', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), { file: 'text' });
  for (const [command, rest] of SESSION) {
    const [value] = [await ffs.json<object>(`${command} ${rest}`.trim().split(' '))].flat();
    const expected = (PROMISED.get(command) ?? [])
      .filter((field) => !field.endsWith('?') || field.slice(0, -1) in value)
      .map((field) => field.replace('?', ''));
    expect(Object.keys(value).sort(), command).toEqual(expected.sort());
  }
});
