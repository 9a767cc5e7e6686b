import { FfsError, type PutOptions } from '../../src/index.ts';
import { MemoryStore } from './memory-store.ts';

/** Goes dead once it has taken `writesLeft` more writes, or `deletesLeft` more deletions. */
export class DyingStore extends MemoryStore {
  writesLeft = Infinity;
  deletesLeft = Infinity;

  override async put(label: string, png: Uint8Array, options?: PutOptions) {
    if (this.writesLeft-- <= 0) throw killed();
    return super.put(label, png, options);
  }

  override async delete(locator: string) {
    if (this.writesLeft-- <= 0 || this.deletesLeft-- <= 0) throw killed();
    return super.delete(locator);
  }

  /** Whether the job succeeds within these limits. The store then works again. */
  async lasts(limits: { writesLeft?: number; deletesLeft?: number }, job: () => Promise<unknown>) {
    Object.assign(this, limits);
    const isDone = await job().then(
      () => true,
      () => false,
    );
    this.writesLeft = this.deletesLeft = Infinity;
    return isDone;
  }
}

const killed = () => new FfsError('unreachable', 'The process was killed.');
