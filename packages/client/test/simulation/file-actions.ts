import assert from 'node:assert/strict';
import { type Content, joinPath, type Volume } from '@ffs/core';
import type { Actions } from './actions.ts';
import type { Machine, Process } from './machine.ts';
import { DAY, HOUR, MINUTE } from './time.ts';
import { bytesOf, sizesIn, type Tree, treeOf } from './trees.ts';

const NAMES = ['a', 'b', 'c.txt', 'd'];

/** The tree that a process sees, with paths drawn from it. */
export async function look(machine: Machine, volume: Volume) {
  const { random } = machine.world;
  // A write to a file that another device has replaced gets its own name only when the tree is written.
  await volume.status();
  const tree = await treeOf(volume);
  const paths = [...tree.keys()];
  const existing = random.pick(paths) ?? '/a';
  const file = random.pick(paths.filter((path) => tree.get(path) !== 'folder')) ?? '/a';
  const names = Array.from({ length: 1 + random.below(3) }, () => random.pick(NAMES));
  const target = random.chance(0.3) ? existing : names.reduce(joinPath, '/');
  return { tree, existing, file, target };
}

export async function put(
  machine: Machine,
  { volume, unstored }: Process,
  { tree, target }: { tree: Tree; target: string },
  bytes: Uint8Array,
  content: Content = bytes,
): Promise<void> {
  const { ledger } = machine.world;
  machine.log(`  ${bytes.length} to ${target}, over ${sizesIn(tree, target)}`);
  await volume.mkdir(target.replace(/\/[^/]*$/, '') || '/', { parents: true });
  await volume.writeFile(target, content);
  ledger.removed(sizesIn(tree, target), machine);
  unstored.push(ledger.wrote(bytes.length));
}

async function write(machine: Machine, process: Process): Promise<void> {
  await put(machine, process, await look(machine, process.volume), machine.world.ledger.newContent());
}

/** Writes a content that the volume has had before, so that it may be deduplicated against dead blocks. */
async function writeAgain(machine: Machine, process: Process): Promise<void> {
  const { ledger, random } = machine.world;
  const bytes = random.pick([...ledger.contents.values()])?.bytes ?? ledger.newContent();
  await put(machine, process, await look(machine, process.volume), bytes);
}

/** The copy shares its blocks with a file that others may remove. */
export async function copy(machine: Machine, process: Process): Promise<void> {
  const { world } = machine;
  const { tree, file } = await look(machine, process.volume);
  const bytes = world.ledger.contents.get(sizesIn(tree, file)[0])?.bytes;
  if (bytes) await put(machine, process, { tree, target: `/${world.newName('copy')}` }, bytes);
}

/** It replaces only what was there when it began, whatever arrives meanwhile. */
async function stream(machine: Machine, process: Process): Promise<void> {
  const { ledger, scheduler, random } = machine.world;
  const { tree, file } = await look(machine, process.volume);
  const bytes = ledger.newContent();
  async function* slowly() {
    yield bytes.subarray(0, 8);
    for (let turns = random.below(60); turns > 0; turns--) await scheduler.pause();
    scheduler.pass(2 * MINUTE);
    await process.volume.refresh();
    yield bytes.subarray(8);
  }
  await put(machine, process, { tree, target: file }, bytes, slowly());
}

async function read(machine: Machine, { volume }: Process): Promise<void> {
  const bytes = await bytesOf(volume, (await look(machine, volume)).file);
  const written = machine.world.ledger.contents.get(bytes.length)?.bytes;
  assert(bytes.length === 0 || written?.equals(bytes), 'A file reads as bytes that nobody wrote.');
}

export async function release(process: Process): Promise<void> {
  const { held } = process;
  process.held = undefined;
  await held?.handle.close();
}

async function hold(machine: Machine, process: Process): Promise<void> {
  await release(process);
  const { file } = await look(machine, process.volume);
  const handle = await process.volume.open(file);
  process.held = { handle, size: handle.stat().size };
  machine.log(`  ${file} with ${process.held.size}`);
}

/** Writes through a handle that may have been opened before other writers changed the file. */
async function edit(machine: Machine, process: Process): Promise<void> {
  const { ledger } = machine.world;
  // Writes to a file whose last name its own process has removed are nobody's to keep.
  if (!process.held?.handle.stat().links) await hold(machine, process);
  const { held, unstored } = process;
  assert(held);
  const bytes = ledger.newContent();
  machine.log(`  ${bytes.length} over ${held.size}`);
  await held.handle.truncate(0);
  ledger.removed([held.size], machine);
  await held.handle.write(0, bytes);
  held.size = bytes.length;
  unstored.push(ledger.wrote(bytes.length));
}

async function rename(machine: Machine, { volume }: Process): Promise<void> {
  const { tree, existing, target } = await look(machine, volume);
  machine.log(`  ${existing} with ${sizesIn(tree, existing)} to ${target}, over ${sizesIn(tree, target)}`);
  await volume.rename(existing, target);
  if (existing !== target) machine.world.ledger.removed(sizesIn(tree, target), machine);
}

async function link(machine: Machine, { volume }: Process): Promise<void> {
  const { file, target } = await look(machine, volume);
  machine.log(`  ${file} as ${target}`);
  await volume.link(file, target);
}

export async function remove(machine: Machine, { volume }: Process): Promise<void> {
  const { tree, existing } = await look(machine, volume);
  machine.log(`  ${existing} with ${sizesIn(tree, existing)}`);
  await volume.remove(existing, { recursive: true });
  machine.world.ledger.removed(sizesIn(tree, existing), machine);
}

async function snapshot(machine: Machine, process: Process): Promise<void> {
  const { world } = machine;
  const { volume } = process;
  await volume.refresh();
  const { tree } = await look(machine, volume);
  const name = world.newName('snapshot');
  await machine.acknowledge(process, 'commit', async () => volume.history?.createSnapshot(name));
  world.ledger.snapshots.set(name, tree);
}

const thenCommit = (change: typeof write) => async (machine: Machine, process: Process) => {
  await change(machine, process);
  await machine.commit(process);
};

export const FILE_ACTIONS: Actions = {
  write: { weight: 8, run: write },
  'write and commit': { weight: 10, run: thenCommit(write) },
  'write again': { weight: 4, run: writeAgain },
  stream: { weight: 8, event: 'streams', run: thenCommit(stream) },
  read: { weight: 2, run: read },
  hold: { weight: 3, run: hold },
  edit: { weight: 4, run: edit },
  rename: { weight: 5, run: rename },
  link: { weight: 3, run: link },
  remove: { weight: 2, run: remove },
  'remove and commit': { weight: 3, run: thenCommit(remove) },
  sync: {
    weight: 6,
    run: (machine, process) => machine.acknowledge(process, 'sync', () => process.volume.sync()),
  },
  commit: { weight: 8, run: (machine, process) => machine.commit(process) },
  refresh: { weight: 5, run: (_, { volume }) => volume.refresh() },
  snapshot: { weight: 2, run: snapshot },
  crash: { weight: 2, run: async (machine) => machine.crash() },
  'die soon': { weight: 2, run: async ({ line, world }) => (line.writesLeft = 1 + world.random.below(6)) },
  'go offline': {
    weight: 1,
    run: async (machine) =>
      (machine.offlineUntil = machine.world.now + machine.world.random.pick([HOUR, 2 * DAY])),
  },
};
