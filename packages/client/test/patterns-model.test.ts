import fs from 'node:fs';
import { Random } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { get, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';

const NAMES = ['a', 'b.o', 'c [1]', 'd\\e', 'f ', '!g', 'é.o'];
const ROUNDS = Number(process.env.FFS_PATTERN_ROUNDS ?? 40);

/** Each path, parents first, with a file's text or null for a folder. */
type Tree = Map<string, string | null>;

function randomTree(random: Random, text: string, prefix = '', tree: Tree = new Map()): Tree {
  for (const name of NAMES.filter(() => random.chance(0.5))) {
    const isFolder = prefix.split('/').length < 3 && random.chance(0.35);
    tree.set(prefix + name, isFolder ? null : text);
    if (isFolder) randomTree(random, text, `${prefix}${name}/`, tree);
  }
  return tree;
}

function treeAt(folder: string, prefix = '', tree: Tree = new Map()): Tree {
  for (const entry of fs.readdirSync(`${folder}/${prefix}`, { withFileTypes: true })) {
    const path = prefix + entry.name;
    tree.set(path, entry.isDirectory() ? null : fs.readFileSync(`${folder}/${path}`, 'utf8'));
    if (entry.isDirectory()) treeAt(folder, `${path}/`, tree);
  }
  return tree;
}

const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** A meaning is chosen first, and then one of its spellings. */
function randomRule(random: Random, paths: string[], starts: string[]) {
  const path = random.pick(paths);
  const name = path.split('/').at(-1) as string;
  const spell = (text: string) => (random.chance(0.5) ? text : text.replace(/[\\[ ]/g, '\\$&'));
  const rooted = random.pick(starts) + spell(path).replaceAll('/', random.pick(['/', '//', '/./']));
  const [line, names] = random.pick<[string, (other: string) => boolean]>([
    [rooted, (other) => other === path],
    [rooted, (other) => other === path],
    [`**/${spell(name)}`, (other) => other.split('/').at(-1) === name],
    ['*.o', (other) => other.endsWith('.o')],
  ]);
  const onlyFolders = random.chance(0.3);
  return {
    line: onlyFolders ? `${line}/` : line,
    matches: (other: string, isFolder: boolean) =>
      (names(other) && (isFolder || !onlyFolders)) || foldersAbove(other).some(names),
  };
}

test('get restores all that is selected, and touches nothing else, however the patterns are spelled', async () => {
  const { volume, at } = await volumeAndFolder();
  fs.symlinkSync('.', at('link'));
  let mirrored = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const random = new Random(seed);
    const [top, out] = [`/top/${seed}`, at(`out ${seed}`)];
    const [stored, before] = [randomTree(random, 'stored'), randomTree(random, 'only here')];
    await volume.mkdir(top, { parents: true });
    for (const [path, text] of stored)
      await (text ? volume.writeFile(`${top}/${path}`, Buffer.from(text)) : volume.mkdir(`${top}/${path}`));
    fs.mkdirSync(out);
    for (const [path, text] of before)
      text ? fs.writeFileSync(`${out}/${path}`, text) : fs.mkdirSync(`${out}/${path}`);

    const starts = [
      '/',
      './',
      `${top}/`,
      `${out}/`,
      `${out}//`,
      `${at('link')}/out ${seed}/`,
      `${out}/../out ${seed}/`,
      '~/',
    ];
    const rules = (most: number, ...trees: Tree[]) =>
      Array.from({ length: random.below(most + 1) }, () =>
        randomRule(random, ['a', ...trees.flatMap((tree) => [...tree.keys()])], starts),
      );
    const [wanted, excluded] = [rules(2, stored), rules(3, stored, before)];
    const takenBack = rules(wanted.length, stored, before);
    const covers = (path: string, text: string | null) => {
      const matches = (rule: (typeof wanted)[0]) => rule.matches(path, text === null);
      return (wanted.length === 0 || wanted.some(matches)) && ![...excluded, ...takenBack].some(matches);
    };
    const include = [...wanted.map(({ line }) => line), ...takenBack.map(({ line }) => `!${line}`)];
    const options = { include, exclude: excluded.map(({ line }) => line), overwrite: true, delete: true };
    const failures: string[] = [];
    const tally = new Tally({ onFailure: ({ message }) => failures.push(message) });
    await get(volume, top, { ...nodeFiles, home: () => out }, out, tally, options).catch(({ message }) =>
      failures.push(message),
    );

    const after = treeAt(out);
    const story = JSON.stringify({ seed, options, failures });
    const selected = [...stored].filter(([path, text]) => covers(path, text));
    const needed = new Set(selected.flatMap(([path]) => [path, ...foldersAbove(path)]));
    const spared = [...before].filter(
      ([path, text]) => !covers(path, text) || (stored.has(path) && !needed.has(path)),
    );
    const kept = new Set(spared.flatMap(([path]) => [path, ...foldersAbove(path)]));
    for (const path of kept) expect(after.get(path), `${path} ${story}`).toBe(before.get(path));
    for (const path of after.keys())
      expect(before.has(path) || needed.has(path), `${path} ${story}`).toBe(true);

    const isIdle =
      selected.length === 0 ||
      wanted.some((rule) => !selected.some(([path, text]) => rule.matches(path, !text)));
    const isBlocked = [...needed].some((path) => kept.has(path) && (before.get(path) || stored.get(path)));
    expect(failures.length > 0, story).toBe(isIdle || isBlocked);
    if (failures.length > 0) continue;
    mirrored++;
    const expected = [
      ...[...kept].map((path) => [path, before.get(path)]),
      ...[...needed].map((path) => [path, stored.get(path)]),
    ];
    expect(Object.fromEntries(after), story).toEqual(Object.fromEntries(expected));
  }
  expect(mirrored).toBeGreaterThan(ROUNDS / 3);
});
