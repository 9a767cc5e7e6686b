import type { Keys, RekeyPlan } from '../api/volume.ts';
import { formatRecoveryKey, requireUsablePassword } from '../crypto/passwords.ts';
import { storedBytesOf } from '../engine/stored-bytes.ts';
import { destroy } from '../keys/destroy.ts';
import { Passwords } from '../keys/keys.ts';
import { rekey } from '../rekey/rekey.ts';
import { undoRekey } from '../rekey/undo.ts';
import { infoOf, sharesIn } from '../shares/records.ts';

/** A volume's passwords, and what replaces or deletes the volume as a whole. */
export class NativeKeys extends Passwords implements Keys {
  async planRekey(): Promise<RekeyPlan> {
    const { engine } = this;
    const { predecessor, rekeyNonce } = engine.state.settings;
    return {
      unfinished: predecessor ? 'deleting' : rekeyNonce && 'copying',
      bytesNeeded: await storedBytesOf(engine),
      passwords: await this.passwords(),
      shares: (await sharesIn(engine.roots)).active.map(infoOf),
    };
  }

  async rekey(password: string, task: Parameters<Keys['rekey']>[1] = {}): Promise<{ recoveryKey: string }> {
    requireUsablePassword(password);
    await this.beginChange();
    const master = await rekey(this.engine, password, task);
    await this.engine.close();
    return { recoveryKey: formatRecoveryKey(master) };
  }

  async undoRekey(): Promise<boolean> {
    await this.beginChange();
    return undoRekey(this.engine);
  }

  async destroy(): Promise<void> {
    await this.beginChange();
    await this.engine.close();
    await destroy(this.engine.environment);
  }
}
