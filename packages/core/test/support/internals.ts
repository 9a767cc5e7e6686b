import type { OpenOptions } from '../../src/api/options.ts';
import type { Store } from '../../src/api/store.ts';
import { toArray } from '../../src/async.ts';
import type { Environment } from '../../src/commits/environment.ts';
import { Replica } from '../../src/commits/replica.ts';
import { parseRecoveryKey } from '../../src/crypto/passwords.ts';
import { Writer } from '../../src/engine/writer.ts';
import { chunksIn } from '../../src/files/chunks.ts';
import { Catalog } from '../../src/images/catalog.ts';
import { type ImageKind, Keyring } from '../../src/images/keyring.ts';
import { parseLabel } from '../../src/images/label.ts';
import { splitPath } from '../../src/paths.ts';
import { updateShareImages } from '../../src/shares/publish.ts';
import { WorkingTree } from '../../src/tree/working-tree.ts';
import { MemoryStore, testPlatform } from './index.ts';
import type { Native, TestVolume } from './volumes.ts';

function environmentOf(store: Store, keyring: Keyring): Environment {
  const catalog = new Catalog(store, testPlatform, undefined);
  return { platform: testPlatform, catalog, keyring, local: undefined, warn() {} };
}

/** Keeps all that is written to it in memory. */
export function blankReplica(): Replica {
  return new Replica(environmentOf(new MemoryStore(), new Keyring(new Uint8Array(32), '00'.repeat(16))), {
    readOnly: true,
  });
}

function keyringOf({ store, volume }: Pick<TestVolume, 'store' | 'volume'>): Keyring {
  const [{ label }] = store.files.values();
  return keyringFor(volume, label);
}

function keyringFor(volume: Native, label: string): Keyring {
  return new Keyring(
    parseRecoveryKey(volume.keys.recoveryKey()) as Uint8Array,
    parseLabel(label)?.salt ?? '',
  );
}

/** The volume as the core's own parts see it. */
export function engineOf(test: TestVolume, options: OpenOptions = {}): Promise<Writer> {
  return writerIn(environmentOf(test.store, keyringOf(test)), options);
}

/** The same in any store. */
export async function writerOn(store: Store, volume: Native): Promise<Writer> {
  const [{ images }] = await toArray(store.list());
  return writerIn(environmentOf(store, keyringFor(volume, images[0].label)), {});
}

async function writerIn(environment: Environment, options: OpenOptions): Promise<Writer> {
  await environment.catalog.refresh('full');
  return Writer.open(environment, options, updateShareImages);
}

/** The chunks of a file as it is stored. */
export async function chunksOf(test: TestVolume, path: string) {
  const { trees, state } = await engineOf(test, { readOnly: true });
  const shown = await new WorkingTree(trees, state).find(splitPath(path));
  if (!shown) throw new Error(`${path} is not stored.`);
  return toArray(chunksIn(trees, shown.entry));
}

/** The store's files of these kinds, oldest first. */
export function filesOfKind(test: Pick<TestVolume, 'store' | 'volume'>, ...kinds: ImageKind[]) {
  const keyring = keyringOf(test);
  return [...test.store.files.values()].filter((file) => {
    const label = parseLabel(file.label);
    const kind = label && keyring.recognise(label)?.kind;
    return kind && kinds.includes(kind);
  });
}
