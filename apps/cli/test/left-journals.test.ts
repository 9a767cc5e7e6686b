import { rm } from 'node:fs/promises';
import { FfsError } from '@ffs/core';
import type { Mount } from '@ffs/daemon/mount';
import { listJournals, pendingWork } from '@ffs/machine';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Laptop } from '../../../packages/client/test/laptop.ts';
import { volumeIn } from '../../../packages/client/test/pool-fixture.ts';
import { JournalKeeper } from '../../../packages/core/src/commits/journal-keeper.ts';
import * as rekey from '../src/commands/rekey.ts';
import { register } from '../src/commands/sync.ts';
import { Output } from '../src/frame/output.ts';
import * as sessions from '../src/frame/session.ts';
import { controlOf } from '../src/mount/control.ts';
import { finishLeftJournals, requireStillStored } from '../src/mount/finish.ts';
import type { Opened } from '../src/mount/open.ts';

/** A mount that starts offline beside a journal which it does not take over. */
async function besideLeftJournal(readOnly = false) {
  onTestFinished(() => void vi.restoreAllMocks());
  const { hosts, open } = await volumeIn('/a');
  const laptop = new Laptop(hosts);
  await (await laptop.mount()).unmount();
  laptop.line = 'refused';
  const earlier = await laptop.mount();
  await earlier.volume.writeFile('/left', Buffer.from('left'));
  await earlier.unmount();
  vi.spyOn(JournalKeeper.prototype, 'takeOver').mockRejectedValue(new FfsError('unreachable', 'No base.'));
  const mount = await laptop.mount({ readOnly });
  const control = controlOf({
    opened: { ...mount, whole: mount.session, store: mount.session.store } as unknown as Opened,
    ...{ flags: { subdir: '/', trace: true }, mountPoint: '/vault', writable: !readOnly },
    ...{ shown: () => undefined, ended: async () => ({}), tend() {}, stop() {} },
  });
  const isStored = async () => (await (await open('/a')).volume.stat('/left')) !== undefined;
  return { laptop, mount, sync: control.publish, isStored };
}

/** Holds up the next recovery of a journal. */
function slowRecovery() {
  const { recover } = JournalKeeper.prototype;
  let goOn!: () => void;
  const begun = new Promise<void>((begin) => {
    vi.spyOn(JournalKeeper.prototype, 'recover').mockImplementationOnce(async function (
      this: JournalKeeper,
      journal,
    ) {
      await new Promise<void>((resolve) => {
        goOn = resolve;
        begin();
      });
      return recover.call(this, journal);
    });
  });
  return { begun, goOn: () => goOn() };
}

test('the sync of a mount fails until a left journal is stored', async () => {
  const { laptop, mount, sync, isStored } = await besideLeftJournal();
  expect((await sync()).error?.code).toBe('unreachable');
  laptop.line = 'up';
  vi.spyOn(JournalKeeper.prototype, 'recover').mockRejectedValueOnce(new FfsError('full', 'Full.'));
  expect((await sync()).error?.code).toBe('full');
  expect([(await sync()).error, await isStored()]).toEqual([undefined, true]);
  await mount.unmount();
  expect(await listJournals()).toEqual([]);
});

test('a journal that lacks data says which folder to delete', async () => {
  const { laptop, mount, sync } = await besideLeftJournal();
  laptop.line = 'up';
  const incomplete = new FfsError('damaged', 'Gone.', { reason: 'journal-incomplete' });
  vi.spyOn(JournalKeeper.prototype, 'recover').mockRejectedValue(incomplete);
  const [, folder] = /delete (.*) \(/.exec((await sync()).error?.message ?? '') ?? expect.fail('No folder.');
  await rm(folder, { recursive: true });
  expect((await sync()).error).toBeUndefined();
  await mount.unmount();
});

test('the sync of a read-only mount fails too, since it cannot publish it', async () => {
  const { laptop, mount, sync } = await besideLeftJournal(true);
  expect((await sync()).error?.code).toBe('unreachable');
  laptop.line = 'up';
  expect((await sync()).error?.code).toBe('EBUSY');
  await mount.crash();
});

test('it waits for a journal that the mount has begun to publish by itself', async () => {
  const { laptop, mount, sync, isStored } = await besideLeftJournal();
  const recovery = slowRecovery();
  const catchingUp = mount.comeBack();
  await recovery.begun;
  setTimeout(recovery.goOn, 100);
  expect([(await sync()).error, await isStored()]).toEqual([undefined, true]);
  await catchingUp;
  await mount.crash();
  expect(laptop.warnings).toHaveLength(1);
});

test('no sync succeeds while a mount that is starting publishes a journal', async () => {
  const { laptop, mount, sync } = await besideLeftJournal();
  laptop.line = 'up';
  await mount.contact.isThere();
  const recovery = slowRecovery();
  const starting = laptop.mount();
  await recovery.begun;
  const program = new Command();
  register(program);
  const ofAll = await program.parseAsync(['sync'], { from: 'user' }).catch((error) => error);
  const ofMount = await sync();
  recovery.goOn();
  await (await starting).crash();
  await mount.crash();
  expect([ofAll.code, ofMount.error?.code]).toEqual(['EBUSY', 'EBUSY']);
});

test('nor does an unmount, and a rekey does not begin', async () => {
  const { laptop, mount } = await besideLeftJournal(true);
  laptop.line = 'up';
  await mount.contact.isThere();
  await mount.volume.refresh();
  const recovery = slowRecovery();
  const starting = laptop.mount();
  await recovery.begun;
  const { volume, session: whole } = mount;
  const opened = { ...mount, whole, store: whole.store } as unknown as Opened;
  vi.spyOn(sessions, 'openSession').mockResolvedValue({
    ...opened,
    volume: { keys: volume.keys } as Opened['volume'],
    ...{ secret: { password: 'any' }, out: new Output({}), close: async () => {} },
    pending: () => pendingWork(volume.id, whole.found.addresses),
  });
  const program = new Command();
  rekey.register(program);
  const ofRekey = await program.parseAsync(['rekey', '/a'], { from: 'user' }).catch((error) => error);
  const ofUnmount = await finishLeftJournals(opened).catch((error) => error);
  recovery.goOn();
  await (await starting).crash();
  await mount.crash();
  expect([ofRekey.code, ofUnmount?.code]).toEqual(['EBUSY', 'EBUSY']);
});

test('a mount that gives up on a silent store still names the writes that it has lost', async () => {
  const { volume } = await (await volumeIn('/a')).open('/a');
  vi.spyOn(volume, 'refresh').mockReturnValue(new Promise(() => {}));
  const ending = (lost: string[]) =>
    requireStillStored(volume, { lostWrites: () => lost } as Mount, Promise.resolve());
  await expect(ending([])).resolves.toBeUndefined();
  await expect(ending(['/file'])).rejects.toMatchObject({ code: 'damaged', path: '/file' });
});
