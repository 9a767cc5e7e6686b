import type { CollectReport, RepairReport, Settings, SpaceReport, Upkeep } from '../api/volume.ts';
import { changedSettings } from '../commits/state.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { writeNote } from '../keys/notes.ts';
import { HOUR } from '../time.ts';
import { collect } from './collect.ts';
import { repair } from './repair.ts';
import { measureSpace } from './space.ts';

/** Finding out whether collection pays reads the whole tree, so it is asked at most this often. */
const UNASKED_INTERVAL_MS = 6 * HOUR;

export class NativeUpkeep implements Upkeep {
  readonly #engine: Engine;
  #consideredAt = -Infinity;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  settings(): Settings {
    const { redundancy, compression, retention } = this.#engine.state.settings;
    return { redundancy, compression, retention };
  }

  async configure(settings: Partial<Settings>): Promise<void> {
    await storeSettings(this.#engine, (stored) => changedSettings(stored, settings));
  }

  /** The job works on what is stored, so this process's changes go first and its result is taken in after. */
  async #onStoredState<T>(job: () => Promise<T>): Promise<T> {
    const engine = this.#engine;
    engine.requireWritable();
    await engine.commit({ version: 'minute' });
    const result = await job();
    await engine.refresh(true);
    return result;
  }

  async space({ signal }: { signal?: AbortSignal } = {}): Promise<SpaceReport> {
    await this.#engine.catalog.refresh('full');
    return this.#engine.runJob({ readOnly: true }, (engine) => measureSpace(engine, signal));
  }

  async collect(options: Parameters<Upkeep['collect']>[0] = {}): Promise<CollectReport | undefined> {
    const { catalog, state } = this.#engine;
    if (options.onlyIfItPays) {
      if (catalog.now() - Math.max(this.#consideredAt, state.collection?.time ?? 0) < UNASKED_INTERVAL_MS)
        return undefined;
      this.#consideredAt = catalog.now();
    }
    return options.dryRun
      ? collect(this.#engine, options)
      : this.#onStoredState(() => collect(this.#engine, options));
  }

  repair(options: Parameters<Upkeep['repair']>[0] = {}): Promise<RepairReport> {
    return this.#onStoredState(() => repair(this.#engine, options));
  }

  async writeNote(note: Uint8Array): Promise<void> {
    const engine = this.#engine;
    engine.requireWritable();
    await writeNote(engine.environment, note);
  }
}
