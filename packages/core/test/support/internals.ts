import type { OpenOptions } from '../../src/api/options.ts';
import type { Environment } from '../../src/commits/environment.ts';
import { Replica } from '../../src/commits/replica.ts';
import { parseRecoveryKey } from '../../src/crypto/passwords.ts';
import { Writer } from '../../src/engine/writer.ts';
import { Catalog } from '../../src/images/catalog.ts';
import { type ImageKind, Keyring } from '../../src/images/keyring.ts';
import { parseLabel } from '../../src/images/label.ts';
import { updateShareImages } from '../../src/shares/publish.ts';
import { MemoryStore, testPlatform } from './index.ts';
import type { TestVolume } from './volumes.ts';

function environmentOf(store: MemoryStore, keyring: Keyring): Environment {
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
  return new Keyring(
    parseRecoveryKey(volume.keys.recoveryKey()) as Uint8Array,
    parseLabel(label)?.salt ?? '',
  );
}

/** The volume as the core's own parts see it. */
export async function engineOf(test: TestVolume, options: OpenOptions = {}): Promise<Writer> {
  const environment = environmentOf(test.store, keyringOf(test));
  await environment.catalog.refresh('full');
  return Writer.open(environment, options, updateShareImages);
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
