import assert from 'node:assert/strict';
import { type CheckReport, type Files, hasCode, type Secret, type Volume } from '@ffs/core';
import { formatPool } from '@ffs/stores/portable';
import { openSession } from '../../src/index.ts';
import { LAG_MS, POLL_MS, type Sight } from './host.ts';
import type { Write } from './ledger.ts';
import { Line } from './line.ts';
import { partsOf } from './secret-actions.ts';
import { DAY, HOUR, MINUTE } from './time.ts';
import { bytesOf, isWithin, sizesIn, subtree, type Tree, treeOf } from './trees.ts';
import type { World } from './world.ts';

/** With no lock, a writer learns of a revocation only when it next polls and the listing has caught up. */
const NEWS_MS = LAG_MS + POLL_MS + MINUTE;

/** Opens as a device that has never seen the volume, on a line with no faults. */
export async function openAnew(world: World, secret: Secret, sight: Sight = 'present'): Promise<Volume> {
  const line = new Line(world, sight);
  // A link names every member, since its holder cannot read the pool's note.
  const members = (sight === 'archive' ? [...world.hosts.keys()] : world.owner.members).map((address) => ({
    address,
  }));
  const isLink = 'shareToken' in secret && members.length > 1;
  const store = await line.open(isLink ? formatPool({ name: 'home', members }) : members[0].address);
  const options = { joinPool: () => true, readOnly: true, format: 'native' } as const;
  return (await openSession(line.device, store, secret, options)).volume;
}

/** Reads all that a state holds, and gives the paths that are damaged. */
async function readAll(world: World, files: Files) {
  const { ledger } = world;
  const unreadable: string[] = [];
  const note = (path: string, error: unknown) => {
    if (!hasCode(error, 'damaged')) throw error;
    world.log(`--- ${error}`);
    unreadable.push(path);
  };
  const tree = await treeOf(files, note);
  for (const [path, size] of tree) {
    if (size === 'folder' || size === 0) continue;
    const bytes = await bytesOf(files, path).catch((error) => note(path, error));
    assert(
      !bytes || ledger.contents.get(size)?.bytes.equals(bytes),
      `A file has bytes that nobody wrote: ${path}`,
    );
  }
  return { tree, unreadable };
}

/** The volume as a new device finds it. */
export class Audit {
  private constructor(
    readonly world: World,
    readonly volume: Volume,
    readonly report: CheckReport,
  ) {}

  static async of(world: World): Promise<Audit> {
    const volume = await openAnew(world, { password: world.owner.recoveryKey });
    assert.equal(volume.behind, undefined, 'The newest state cannot be used.');
    const report = await volume.check({ readData: world.has('damage') });
    if (!report.ok) world.log(`--- the check finds ${JSON.stringify(report)}`);
    return new Audit(world, volume, report);
  }

  /** Whatever cannot be read must have been in danger, and must be named by the check. */
  async read(files: Files, where: string, prefix = ''): Promise<{ tree: Tree; unreadable: string[] }> {
    const { ledger } = this.world;
    const result = await readAll(this.world, files);
    for (const path of result.unreadable) {
      const held = result.tree.get(path) ?? 'folder';
      const isInDanger = held === 'folder' ? ledger.endangered.size > 0 : ledger.endangered.has(held);
      assert(isInDanger, `Something cannot be read, for no good reason: ${path} (${held}) in ${where}`);
      const isNamed = this.report.lostFiles.some(
        (lost) => where !== 'the present' || (!lost.at && isWithin(prefix + path, lost.path)),
      );
      // A link leads to one copy of a block, so it may fail on a corrupt image that the volume can do without.
      const isImageNamed = ledger.shares.has(where) && this.report.badImages.length > 0;
      assert(
        isNamed || isImageNamed,
        `Something cannot be read, and the check does not name it: ${path} (${held}) in ${where}`,
      );
    }
    return result;
  }

  /** Whatever was acknowledged can be read, or is reported lost. Gives the present tree. */
  async requireWrites(isOwed: (write: Write) => boolean) {
    const { ledger } = this.world;
    const present = await this.read(this.volume, 'the present');
    const sizes = sizesIn(present.tree);
    const hasLostFolder = present.unreadable.some((path) => typeof present.tree.get(path) !== 'number');
    const lost = ledger.writes
      .filter((write) => isOwed(write) && write.removedAt === undefined && !sizes.includes(write.size))
      .filter(({ size }) => !(hasLostFolder && ledger.endangered.has(size)));
    assert(lost.length === 0, `An acknowledged write is lost: ${lost.map(({ size }) => size)}`);
    return present;
  }

  requireCleanCheck(): void {
    const { ok, badImages, lostFiles, problems } = this.report;
    if (this.world.ledger.endangered.size > 0) return;
    const isMendable = this.world.counts['image damaged'] && lostFiles.length + problems.length === 0;
    assert(ok || isMendable, `The check fails: ${JSON.stringify({ badImages, lostFiles, problems })}`);
  }

  /** Whatever was removed can be restored for as long as retention says. */
  async requireHistory(): Promise<void> {
    const { ledger, retention, now } = this.world;
    const { history } = partsOf(this.volume);
    const owed = new Set<number>();
    for (const {
      size,
      isVersioned,
      storedAt = Infinity,
      removedAt,
      removerClockError = 0,
    } of ledger.writes) {
      if (!isVersioned || removedAt === undefined) continue;
      // To be in the last version of a day or a month, a content must have been there at its end.
      const life = removedAt - storedAt;
      const keptMs = Math.max(
        retention.hours * HOUR,
        life > 2 * DAY ? (retention.days - 2) * DAY : 0,
        life > 33 * DAY ? (retention.months * 30 - 33) * DAY : 0,
      );
      // In a folder, nothing shows that a date is too early if it still follows the dates before it.
      const isErrorHidden = this.world.has('folder') && removerClockError < 0 && life > -removerClockError;
      if (now < removedAt + (isErrorHidden ? removerClockError : 0) + keptMs) owed.add(size);
    }
    if (owed.size > 0) this.world.count('removed content restorable');
    for (const size of sizesIn(await treeOf(this.volume, () => {}))) owed.delete(size);
    for (const { name } of await history.log()) {
      if (owed.size === 0) break;
      const past = await history.at(name);
      let hasLostFolder = false;
      const sizes = sizesIn(await treeOf(past, () => (hasLostFolder = true)));
      if (!hasLostFolder && !sizes.some((size) => owed.has(size))) continue;
      await this.read(past, name);
      for (const size of [...sizes, ...(hasLostFolder ? ledger.endangered : [])]) owed.delete(size);
    }
    assert(owed.size === 0, `A removed file is in no version, though retention still holds it: ${[...owed]}`);
  }

  /** A right clock gives right dates, whatever other clocks have said. */
  async requireDates(): Promise<void> {
    for (const { message, time } of await partsOf(this.volume).history.log()) {
      const span = this.world.ledger.commitTimes.get(message);
      const isRight = !span || (span.from - HOUR < time && time < span.to + HOUR);
      assert(isRight, `A version has a wrong date: ${message}, ${new Date(time).toISOString()}`);
    }
  }

  async requireSnapshots(): Promise<void> {
    for (const [name, held] of this.world.ledger.snapshots) {
      const { tree, unreadable } = await this.read(await partsOf(this.volume).history.at(name), name);
      assert.deepEqual(tree, without(held, unreadable), `A snapshot differs: ${name}`);
    }
  }

  async requireShares(present: Tree): Promise<void> {
    const { ledger } = this.world;
    for (const [id, { token, path, volumeId, tree: frozen }] of ledger.shares) {
      if (ledger.endingShares.has(id) || volumeId !== this.volume.id) continue;
      if (!frozen && path !== '/' && present.get(path) !== 'folder') continue;
      const { tree, unreadable } = await this.read(await openAnew(this.world, { shareToken: token }), id);
      assert.deepEqual(tree, without(frozen ?? subtree(present, path), unreadable), `A share differs: ${id}`);
    }
  }

  async requirePasswords(): Promise<void> {
    for (const password of this.world.owner.passwords) {
      const volume = await openAnew(this.world, { password }).catch((error) =>
        assert.fail(`A password that was set does not open the volume: ${password}, ${error}`),
      );
      assert.equal(volume.id, this.volume.id, `A password opens another volume: ${password}`);
    }
  }
}

/** A tree less what lies in the folders that cannot be listed. */
export function without(tree: Tree, unreadable: string[]): Tree {
  return new Map(
    [...tree].filter(([path]) => !unreadable.some((top) => path !== top && isWithin(path, top))),
  );
}

/** Older files may be gone with a rollback, but not those that were stored after it. */
export async function requireAfterRollback(world: World, stored: Write[]): Promise<void> {
  const owed = stored.filter(({ removedAt }) => removedAt === undefined).map(({ size }) => size);
  if (owed.length === 0) return;
  const volume = await openAnew(world, { password: world.owner.recoveryKey }).catch((error) =>
    assert.fail(`A commit was acknowledged after a rollback, and the volume does not open: ${error}`),
  );
  const { tree, unreadable } = await readAll(world, volume);
  const sizes = [...tree].filter(([path]) => !unreadable.includes(path)).map(([, held]) => held);
  const lost = owed.filter((size) => !sizes.includes(size));
  assert(lost.length === 0, `A write that was acknowledged after a rollback is lost: ${lost}`);
}

/** No revoked secret opens later data. Its holder may have kept every image that was ever stored. */
export async function requireRevocations(world: World): Promise<void> {
  const { ledger } = world;
  for (const { what, secret, time, isForGood } of ledger.revoked) {
    const volume = await openAnew(world, secret, isForGood ? 'archive' : 'present').catch((error) => {
      if (!hasCode(error, 'no-volume', 'damaged', 'unreachable')) throw error;
    });
    const sizes = volume ? sizesIn(await treeOf(volume, () => {})) : [];
    const later = sizes.filter((size) => (ledger.contents.get(size)?.madeAt ?? 0) > time + NEWS_MS);
    assert(later.length === 0, `A revoked secret opens later data: ${what} shows ${later}`);
    if (!volume || !what.startsWith('The revoked share')) continue;
    const isOpen = await openAnew(world, secret).then(
      () => true,
      () => false,
    );
    // A process that was stopped may upload a share's image again, and after a rekey no key recognises that.
    const mayBeLeft = world.counts['stopped past the grace period'] && world.counts['rekey finished'];
    assert(!isOpen || mayBeLeft || world.counts['images returned'], `A revoked secret still opens: ${what}`);
  }
}
