// A machine remembers the revocations that it has seen, so that accepting a rollback or the loss of a commit does
// not bring a share or a password back.
import type { Environment } from '../commits/environment.ts';
import { type NamedRoot, namedRootsCodec, ROOT_PREFIXES } from '../commits/named-roots.ts';
import { seal, unseal } from '../crypto/sealing.ts';
import { decode, encode, list, text, tuple } from '../encoding/codec.ts';
import type { Draft, StateReader } from '../engine/engine.ts';

/** A revoked share or a removed password, as it stands among the named roots. It refers to no block. */
export interface Revocation {
  key: string;
  versions: NamedRoot[];
}

const revocationsCodec = list(tuple<Revocation>({ key: text, versions: namedRootsCodec }));
const nameOf = ({ keyring }: Environment) => `revoked-${keyring.volumeId}`;
const keyOf = ({ keyring }: Environment) => keyring.key('revocation mark');

async function read(environment: Environment): Promise<Revocation[]> {
  const sealed = await environment.local?.get(nameOf(environment));
  const plain = sealed && (await unseal(environment.platform, keyOf(environment), sealed));
  return plain ? decode(revocationsCodec, plain) : [];
}

export async function rememberRevocations({ environment, roots }: StateReader): Promise<void> {
  const { platform, local } = environment;
  if (!local) return;
  const known = await read(environment);
  const fresh = await roots.withPrefix(ROOT_PREFIXES.revoked);
  for (const { key } of known) fresh.delete(key);
  if (fresh.size === 0) return;
  const all = [...known, ...[...fresh].map(([key, versions]) => ({ key, versions }))];
  await local.set(
    nameOf(environment),
    await seal(platform, keyOf(environment), encode(revocationsCodec, all)),
  );
}

/** Those that this machine has seen and the volume lacks. */
export async function lostRevocations({ environment, roots }: StateReader): Promise<Revocation[]> {
  const known = await read(environment);
  if (known.length === 0) return [];
  const stored = await roots.withPrefix(ROOT_PREFIXES.revoked);
  return known.filter(({ key }) => !stored.has(key));
}

export function restoreRevocations({ roots, dot }: Draft, lost: Revocation[]): void {
  for (const { key, versions } of lost) {
    roots.set(key, [{ ...versions[0], dot }]);
    if (versions[0].share) roots.set(ROOT_PREFIXES.share + key.slice(ROOT_PREFIXES.revoked.length), []);
  }
}

export async function forgetRevocations(environment: Environment): Promise<void> {
  await environment.local?.delete(nameOf(environment));
}
