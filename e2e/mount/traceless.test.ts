import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { waitFor } from '../support/index.ts';
import { MountLab, shell } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

const flags = ['--no-trace'];
const refusal = (text: string) => ({ stdout: '', stderr: expect.stringContaining(text) });

/** A connection that the mount has accepted is in state 03. */
const isWatched = (source: string) =>
  new RegExp(` 03 +[1-9]\\d* @${source}`).test(fs.readFileSync('/proc/net/unix', 'latin1'));

/** Runs `ffs unmount`, and a script just before it detaches the mount. */
function unmountAfter(script: string, path: string) {
  const bin = lab.folder();
  const program = `#!/bin/sh\n${script}\nPATH='${process.env.PATH}' exec fusermount "$@"\n`;
  fs.writeFileSync(join(bin, 'fusermount3'), program, { mode: 0o755 });
  return lab.machine({ PATH: `${bin}:${process.env.PATH}` }).run(['unmount', path]);
}

test('unmount answers for a write that follows its sync', async () => {
  const store = await lab.store();
  const { path } = await lab.mount(store, { flags });
  expect(await unmountAfter(`echo stored > '${path}/late'`, path)).toMatchObject({ status: 0 });
  await lab.mount(store, { flags, path });
  expect(fs.readFileSync(join(path, 'late'), 'utf8')).toBe('stored\n');
  expect(await unmountAfter(`mv '${store}' '${store}-gone'; echo lost > '${path}/late'`, path)).toMatchObject(
    refusal('may be lost'),
  );
});

test('sync does not vouch for a detached mount that fails while it waits', async () => {
  const store = await lab.store();
  const { path, machine, done } = await lab.mount(store, { flags });
  const source = await shell('/', 'findmnt -no SOURCE "$1"', path);
  const held = fs.openSync(join(path, 'file'), 'w');
  fs.writeSync(held, 'lost');
  await shell('/', 'fusermount -uz "$1"; mv "$2" "$2-gone"', path, store);
  const sync = machine.start(['sync']);
  await waitFor('sync to wait', () => isWatched(source) || sync.output() !== '');
  fs.closeSync(held);
  expect((await done).status).not.toBe(0);
  // On a busy machine it may run out of patience first, which is a refusal too.
  expect(await sync.done).toMatchObject(refusal('--no-trace'));
});

test('unmount owns up to a dead mount that had another state folder', async () => {
  const { path, child, done } = await lab.mount(await lab.store(), { flags });
  fs.writeFileSync(join(path, 'file'), 'lost');
  child.kill('SIGKILL');
  await done;
  expect(await lab.machine().run(['unmount', path])).toMatchObject(refusal('had not uploaded is lost'));
});

test('sync does not vouch for a mount that fails while it waits for another', async () => {
  const store = await lab.store();
  const slow = await lab.mount(await lab.store(), { flags });
  const { path, machine, done } = await lab.mount(store, { flags, machine: slow.machine });
  await shell('/', 'mv "$2" "$2-gone"; echo lost > "$1/file"', path, store);
  const source = await shell('/', 'findmnt -no SOURCE "$1"', path);
  slow.child.kill('SIGSTOP');
  const sync = machine.start(['sync']);
  await waitFor('sync to wait', () => isWatched(source));
  await shell('/', 'fusermount -u "$1"', path);
  expect((await done).status).not.toBe(0);
  slow.child.kill('SIGCONT');
  expect(await sync.done).toMatchObject(refusal('may be lost'));
  await slow.unmount();
});
