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

export const secret = { password: 'a password for tests' };
export const joining = { joinPool: () => true };

export async function write({ volume }: Pick<Session, 'volume'>, path: string, content = path) {
  await volume.writeFile(path, new TextEncoder().encode(content));
  await volume.commit();
}

export async function namesIn({ volume }: Pick<Session, 'volume'>) {
  const names: string[] = [];
  for await (const { name } of volume.list('/')) names.push(name);
  return names;
}

export async function volumeIn(
  address: string,
  redundancy = { data: 1, parity: 0 },
  formatVersion?: 1,
  hosts = new MemoryHosts(),
) {
  const first = await createSession(memoryDevice(hosts.open), await hosts.open(address), secret.password, {
    settings: { redundancy },
    formatVersion,
  });
  await write(first, '/first');
  const open = async (at: string, options?: SessionOptions) =>
    openSession(memoryDevice(hosts.open), await hosts.open(at), secret, options);
  async function remove(member: string, options = {}) {
    const found = await FoundVolume.in(memoryDevice(hosts.open), hosts.at(member), secret, joining);
    await removeMember(found, member, { openStore: hosts.open, ...options });
  }
  const add = (session: Session, member: string) =>
    addMembers(session, { members: [{ address: member }], name: 'home', openStore: hosts.open });
  return { hosts, first, open, add, remove };
}

export type Fixture = Awaited<ReturnType<typeof volumeIn>>;

export const POOL = 'pool:home?member=/a&member=/b';
