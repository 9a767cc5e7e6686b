import type { Keys, RekeyPlan } from '../api/volume.ts';
import { keptUntilOf } from '../commits/state.ts';
import { formatRecoveryKey, requireUsablePassword } from '../crypto/passwords.ts';
import { storedBytesOf } from '../engine/stored-bytes.ts';
import { partNotLoaded } from '../errors.ts';
import { destroy } from '../keys/destroy.ts';
import { Passwords } from '../keys/keys.ts';
import { infoOf, sharesIn } from '../shares/records.ts';
import { oldVolumeDeleter } from './replaced.ts';

/** A volume's passwords, and what replaces or deletes the volume as a whole. */
export class NativeKeys extends Passwords implements Keys {
  async planRekey(): Promise<RekeyPlan> {
    const { engine } = this;
    const { predecessor, rekeyNonce } = engine.state.settings;
    return {
      unfinished: predecessor && !keptUntilOf(engine.state.settings) ? 'deleting' : rekeyNonce && 'copying',
      bytesNeeded: await engine.catalog.withAllListed(() => storedBytesOf(engine)),
      passwords: await this.passwords(),
      shares: (await sharesIn(engine.roots)).active.map(infoOf),
    };
  }

  async rekey(password: string, task: Parameters<Keys['rekey']>[1] = {}): ReturnType<Keys['rekey']> {
    requireUsablePassword(password);
    const { rekey } = await import('../rekey/rekey.ts').catch(partNotLoaded);
    const { master, oldVolumeKeptUntil } = await this.#change(() => rekey(this.engine, password, task));
    await this.engine.close();
    return { recoveryKey: formatRecoveryKey(master), ...(oldVolumeKeptUntil && { oldVolumeKeptUntil }) };
  }

  async undoRekey(): Promise<boolean> {
    const { undoRekey } = await import('../rekey/undo.ts').catch(partNotLoaded);
    return this.#change(() => undoRekey(this.engine));
  }

  destroy(): Promise<void> {
    return this.#change(async () => {
      await oldVolumeDeleter(this.engine)('now');
      await this.engine.close();
      await destroy(this.engine.environment);
    });
  }

  #change<T>(change: () => Promise<T>): Promise<T> {
    return this.engine.catalog.withAllListed(async () => {
      await this.beginChange();
      return change();
    });
  }
}
