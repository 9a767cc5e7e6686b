import fs from 'node:fs';
import { dirname } from 'node:path';
import { joinPath } from '@ffs/core';
import { windowsNameFlaw } from '@ffs/core/disk';
import { expect, test } from 'vitest';
import { get, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import type { LocalFiles } from '../src/transfer/local-files.ts';
import { volumeAndFolder } from './local-disk.ts';

function asListed(path: string): string {
  return path.split('/').reduce((folder, name) => {
    const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
    const listed = names.includes(name)
      ? name
      : names.find((one) => one.toLowerCase() === name.toLowerCase());
    return name ? joinPath(folder, listed ?? name) : folder;
  }, '/');
}

const mac: LocalFiles = {
  ...nodeFiles,
  ...Object.fromEntries(
    (
      ['stat', 'list', 'open', 'resolve', 'write', 'remove', 'extendedAttributes', 'setAttributes'] as const
    ).map((call) => [
      call,
      (path: string, ...rest: unknown[]) =>
        Reflect.apply(nodeFiles[call], nodeFiles, [asListed(path), ...rest]),
    ]),
  ),
};
const disks = { mac, windows: { ...mac, flawOfName: windowsNameFlaw }, linux: nodeFiles };

/** Gives what is left of the local files, which the volume lacks or has in another version. */
async function mirror(disk: keyof typeof disks, pattern: string, negated = false): Promise<string[]> {
  const { volume, at } = await volumeAndFolder();
  await volume.mkdir('/Photos');
  for (const path of ['/Config.ini', '/Photos/a']) await volume.writeFile(path, Buffer.from('stored'));
  const local = ['Mail.PST', 'config.ini', 'photos/a', 'photos/raw'];
  for (const path of local) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), 'mine');
  }
  const tally = new Tally({ onFailure: (error) => expect.unreachable(String(error)) });
  const patterns = negated ? { include: ['*', `!${pattern}`] } : { exclude: [pattern] };
  await get(volume, '/', disks[disk], at(), tally, { delete: true, overwrite: true, ...patterns });
  return local.filter((path) => fs.existsSync(at(path)) && fs.readFileSync(at(path), 'utf8') === 'mine');
}

test.each([
  ['photos', ['photos/a', 'photos/raw']],
  ['Photos', ['photos/a', 'photos/raw']],
  ['photos/raw', ['photos/raw']],
  ['config.ini', ['config.ini']],
  ['Config.ini', ['config.ini']],
])('where a disk takes a stored name for a local one, %s spares it', async (pattern, spared) => {
  for (const disk of ['mac', 'windows'] as const)
    for (const negated of [false, true]) expect(await mirror(disk, pattern, negated)).toEqual(spared);
});

test('on Windows a pattern spares a name in any case', async () => {
  expect(await mirror('windows', '*.pst')).toEqual(['Mail.PST']);
});

test('where the disk tells the names apart, case counts', async () => {
  for (const pattern of ['*.pst', 'Photos']) expect(await mirror('linux', pattern)).toEqual([]);
});
