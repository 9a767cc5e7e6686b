import { Random } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { followMoves } from '../../src/sync/moves.ts';
import { plan, type Step } from '../../src/sync/plan.ts';
import {
  agreeOn,
  childPath,
  type Found,
  folderVersion,
  nodeAt,
  nothingAgreed,
  otherSide,
  parentOf,
  type Seen,
  SIDES,
  type Side,
  setAgreed,
  setFound,
  type Trees,
} from '../../src/sync/trees.ts';

// A file's size stands for its contents, and no two writes have the same.

const SEEDS = Array.from({ length: 150 }, (_, seed) => seed);
const NAMES = ['a', 'b', 'c'];
let counter = 0;

const newFolder = (): Seen => ({ ...folderVersion(`${++counter}`, 0o755), children: new Map() });
const newFile = (size = ++counter, mtime = size): Seen => ({
  kind: 'file',
  id: `${++counter}`,
  size,
  mtime,
  ctime: counter,
  mode: 0o644,
});

function entriesOf(folder: Seen, path = ''): [string, Found][] {
  return [...(folder.children ?? [])].flatMap(([name, found]): [string, Found][] => [
    [childPath(path, name), found],
    ...(typeof found === 'string' ? [] : entriesOf(found, childPath(path, name))),
  ]);
}

const shapeOf = (top: Seen) =>
  Object.fromEntries(
    entriesOf(top).map(([path, found]) => [path, typeof found === 'string' ? found : found.size]),
  );
const contentsOf = (top: Seen) =>
  new Set(Object.values(shapeOf(top)).filter((size) => typeof size === 'number' && size > 0));

function edit(top: Seen, random: Random, count: number): void {
  for (let i = 0; i < count; i++) {
    const all = entriesOf(top);
    const folders = [
      '',
      ...all.flatMap(([path, found]) => (typeof found === 'object' && found.children ? path : [])),
    ];
    const target = childPath(random.pick(folders), random.pick(NAMES));
    const [from, moved] = all.length > 0 ? random.pick(all) : [];
    const choice = random.below(10);
    if (choice < 4) setFound(top, target, newFile());
    else if (choice < 7) setFound(top, target, newFolder());
    else if (choice < 8) setFound(top, target, undefined);
    else if (from && !`${target}/`.startsWith(`${from}/`) && !nodeAt(top, target)) {
      setFound(top, from, undefined);
      setFound(top, target, moved);
    }
  }
}

/** Makes a step as a strict disk would, and fails if its side is not as the step says. */
function make(trees: Trees, { action, side, path, ...seen }: Step): void {
  const [own, source] = [nodeAt(trees[side], path), seen[otherSide(side)] as Seen];
  if (action === 'forget') setAgreed(trees.agreed, path, undefined);
  else if (action === 'agree') agreeOn(trees.agreed, path, seen as Record<Side, Seen>);
  else if (own !== seen[side] || !(nodeAt(trees[side], parentOf(path)) as Seen)?.children)
    throw new Error(`Cannot ${action} ${path}.`);
  else if ((own as Seen)?.children?.size || (action === 'copy' && (own as Seen)?.children))
    throw new Error(`${path} is in the way.`);
  else if (action === 'copy') {
    const made = source.children ? newFolder() : newFile(source.size, source.mtime);
    setFound(trees[side], path, made);
    agreeOn(trees.agreed, path, { local: source, volume: source, [side]: made });
  } else {
    if (action === 'set-aside') setFound(trees[side], `${path} (conflict ${++counter})`, own);
    setFound(trees[side], path, undefined);
    setAgreed(trees.agreed, path, undefined);
  }
}

/** Plans and makes the steps until there are none, and gives them all. */
function settle(trees: Trees): Step[] {
  const all: Step[] = [];
  for (let pass = 0; pass < 4; pass++) {
    followMoves(trees);
    const steps = plan(trees);
    if (steps.length === 0) return all;
    for (const step of steps) make(trees, step);
    all.push(...steps);
  }
  throw new Error('It does not settle.');
}

function agreedTrees(random: Random): Trees {
  const trees = { agreed: nothingAgreed(), local: newFolder(), volume: newFolder() };
  edit(trees.local, random, 25);
  settle(trees);
  return trees;
}

test('whatever both sides do, they come to agree, and only what one of them has replaced is gone', () => {
  const actions = new Set<string>();
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const trees = agreedTrees(random);
    const before = contentsOf(trees.local);
    for (const side of SIDES) edit(trees[side], random, random.below(8));
    const [ours, theirs] = SIDES.map((side) => contentsOf(trees[side]));
    const wanted = [...ours, ...theirs].filter(
      (one) => !before.has(one) || (ours.has(one) && theirs.has(one)),
    );
    for (const { action, side } of settle(trees)) actions.add(`${action} ${side}`);
    expect(shapeOf(trees.local), `seed ${seed}`).toEqual(shapeOf(trees.volume));
    expect([...contentsOf(trees.local)], `seed ${seed}`).toEqual(expect.arrayContaining(wanted));
  }
  expect(actions.size).toBe(8);
});

test.each(SIDES)('if only the %s side changes, it stays as it is and the other follows', (side) => {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const trees = agreedTrees(random);
    edit(trees[side], random, 8);
    const wanted = shapeOf(trees[side]);
    settle(trees);
    expect([shapeOf(trees.local), shapeOf(trees.volume)], `seed ${seed}`).toEqual([wanted, wanted]);
  }
});

test('a first sync removes nothing, and planning changes no tree', () => {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const trees = { agreed: nothingAgreed(), local: newFolder(), volume: newFolder() };
    for (const side of SIDES) edit(trees[side], random, 12);
    const wanted = new Set(SIDES.flatMap((side) => [...contentsOf(trees[side])]));
    const copy = structuredClone(trees);
    plan(trees);
    expect(trees).toEqual(copy);
    settle(trees);
    expect(contentsOf(trees.volume), `seed ${seed}`).toEqual(wanted);
  }
});

test.each(['ignored', 'unknown'] as const)('nothing is changed at or below a name that is %s', (mark) => {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const trees = agreedTrees(random);
    for (const side of SIDES) edit(trees[side], random, 4);
    const side = random.pick(SIDES);
    const [path] = random.pick([...entriesOf(trees[side]), ['a']]);
    setFound(trees[side], path, mark);
    const steps = plan(trees);
    const there = steps.filter((step) => step.action !== 'forget' && `${step.path}/`.startsWith(`${path}/`));
    expect(there, `seed ${seed}`).toEqual([]);
    for (const step of steps) make(trees, step);
    expect(nodeAt(trees[side], path)).toBe(mark);
  }
});

test('a rename into new folders is one move, copies nothing, and takes an edit of the other side along', () => {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const trees = agreedTrees(random);
    const side = random.pick(SIDES);
    const all = entriesOf(trees[side]);
    if (all.length === 0) continue;
    const [from, moved] = random.pick(all);
    setFound(trees[side], from, undefined);
    setFound(trees[side], 'new', newFolder());
    setFound(trees[side], 'new/name', moved);
    const [edited, file] = [(moved as Seen).children ? '/edited' : '', newFile()];
    setFound(trees[otherSide(side)], from + edited, file);
    expect(followMoves(trees), `seed ${seed}`).toMatchObject([
      { side: otherSide(side), from, to: 'new/name' },
    ]);
    expect(settle(trees).filter(({ action }) => action !== 'agree')).toMatchObject([
      { action: 'copy', side, path: `new/name${edited}` },
    ]);
  }
});
