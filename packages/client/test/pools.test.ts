import { describe, expect, test } from 'vitest';
import {
  addMembers,
  createSession,
  FoundVolume,
  openSession,
  removeMember,
  type Session,
  type SessionOptions,
} from '../src/index.ts';
import { MemoryHosts, memoryDevice } from './support.ts';

const secret = { password: 'a password for tests' };
const joining = { joinPool: () => true };

async function write({ volume }: Session, path: string, content = path) {
  await volume.writeFile(path, new TextEncoder().encode(content));
  await volume.commit();
}

async function namesIn({ volume }: Session) {
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  return names;
}

async function volumeIn(address: string) {
  const hosts = new MemoryHosts();
  const first = await createSession(memoryDevice(hosts.open), await hosts.open(address), secret.password);
  await write(first, '/first');
  const open = async (at: string, options?: SessionOptions) =>
    openSession(memoryDevice(hosts.open), await hosts.open(at), secret, options);
  async function remove(member: string) {
    const found = await FoundVolume.in(memoryDevice(hosts.open), hosts.at(member), secret, joining);
    await removeMember(found, member, { openStore: hosts.open });
  }
  const add = (session: Session, member: string) =>
    addMembers(session, { members: [{ address: member }], name: 'home', openStore: hosts.open });
  return { hosts, first, open, add, remove };
}

const POOL = 'pool:home?member=/a&member=/b';

describe('one member of a pool', () => {
  test('leads to the whole pool once the user agrees', async () => {
    const { open } = await volumeIn(POOL);
    const asked: string[] = [];
    const session = await open('/b', {
      joinPool: ({ members }) => asked.push(...members.map(({ address }) => address)) > 0,
    });
    expect(asked).toEqual(['/a']);
    expect(session.store.traits.members).toEqual(['/a', '/b']);
    expect(await namesIn(session)).toEqual(['first']);
  });
});

describe('an open session', () => {
  test.each(['/a', '/b'])('commits to the members that are left after %s is removed', async (member) => {
    const { first, open, remove } = await volumeIn(POOL);
    await remove(member);
    for (const name of ['/x', '/y', '/z']) await write(first, name);
    const left = member === '/a' ? '/b' : '/a';
    expect(await namesIn(await open(left))).toEqual(['first', 'x', 'y', 'z']);
  });

  test('follows its one store into a pool', async () => {
    const { first, open, add } = await volumeIn('/a');
    const watching = await open('/a', joining);
    await add(first, '/b');
    for (const name of ['/x', '/y', '/z']) await write(first, name);
    await watching.volume.refresh();
    expect(watching.store.traits.members).toEqual(['/a', '/b']);
    expect(await namesIn(watching)).toEqual(['first', 'x', 'y', 'z']);
  });
});
