import { closeSync, fsyncSync, openSync, statSync, writeSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { MountLab, shell } from '../mount/support.ts';
import { describeTree, sha256 } from '../support/index.ts';
import { copySample, judgedTree, SAMPLE_TREE, WITH_PASSWORD } from './support.ts';

const lab = new MountLab();
afterAll(() => lab.remove());

test("the original program's volume mounts, gives its hashes, and takes changes in its own format", async () => {
  const store = copySample(lab.sandbox, 'store');
  const mounted = await lab.mount(store, { machine: lab.machine(WITH_PASSWORD) });
  expect(describeTree(mounted.path)).toEqual(SAMPLE_TREE);

  await shell(
    mounted.path,
    `touch -d 2001-02-03 hello.txt
     cp -p hello.txt empty-dir/copy
     cp -a docs docs-2
     echo more >> hello.txt
     truncate -s 100000 random-300k.bin
     mv docs/notes.md one-byte.bin
     rm -r docs/deep`,
  );
  expect(statSync(`${mounted.path}/empty-dir/copy`).mtime).toEqual(new Date('2001-02-03'));
  const refusals = {
    'ln -s hello.txt link': 'not supported',
    'ln hello.txt link': 'not supported',
    'setfattr -n user.a -v b hello.txt': 'not supported',
    [`touch ${'n'.repeat(129)}`]: 'File name too long',
    'truncate -s 4G hello.txt': 'File too large',
  };
  for (const [command, error] of Object.entries(refusals)) {
    await expect(shell(mounted.path, command)).rejects.toThrow(error);
  }

  const file = openSync(`${mounted.path}/synced`, 'w');
  writeSync(file, 'durable');
  fsyncSync(file);
  expect(judgedTree(store).synced).toBe(sha256('durable'));
  writeSync(file, ' and more');
  closeSync(file);

  const tree = describeTree(mounted.path);
  expect(tree['hello.txt']).toBe(sha256('Hello from a picture.\nmore\n'));
  expect(tree['one-byte.bin']).toBe(SAMPLE_TREE['docs/notes.md']);
  await mounted.unmount();
  expect(judgedTree(store)).toEqual(tree);
});

test('a classic mount that has died had no journal, and sync and the next mount say so', async () => {
  const store = copySample(lab.sandbox, 'killed');
  const { machine, path, child, done } = await lab.mount(store, { machine: lab.machine(WITH_PASSWORD) });
  child.kill('SIGKILL');
  await done;
  const loss = expect.stringContaining('had not uploaded is lost');
  expect(await machine.run(['sync'])).toMatchObject({ status: 5, stdout: '', stderr: loss });
  const next = await lab.mount(store, { machine, path });
  await next.unmount();
  expect((await next.done).stderr).toEqual(loss);
});
