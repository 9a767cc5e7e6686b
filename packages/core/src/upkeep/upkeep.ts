import type { CollectReport, LongTask, RepairReport, Settings, SpaceReport, Upkeep } from '../api/volume.ts';
import { ignore, Mutex } from '../async.ts';
import { changedSettings, retentionOf } from '../commits/state.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { hasCode, partNotLoaded } from '../errors.ts';
import { forgettable } from '../history/forget.ts';
import { parseLabel } from '../images/label.ts';
import { writeNote } from '../keys/notes.ts';
import { beginPoolChange, endPoolChange } from '../keys/pool-change.ts';
import { withdrawRemovedSlots } from '../keys/removed.ts';
import { pathOf } from '../paths.ts';
import { HOUR } from '../time.ts';
import { upgrade } from './upgrade.ts';

type SettingsChange = Parameters<Upkeep['configure']>[0];

/** Finding out whether collection pays reads the whole tree, so it is asked at most this often. */
const UNASKED_INTERVAL_MS = 6 * HOUR;

export const upkeepJobs = () => import('./jobs.ts').catch(partNotLoaded);

/** Deletes the old volume that a rekey has kept, if there is one. `once due` waits for its time. */
export type DeleteOldVolume = (when: 'now' | 'if due' | 'once due', task?: LongTask) => Promise<void>;

export class NativeUpkeep implements Upkeep {
  readonly #engine: Engine;
  readonly #deleteOldVolume: DeleteOldVolume;
  /** Is told of unstored changes that went with the state that they built on. */
  readonly #onLost: (paths: string[]) => void;
  /** A change that fails can be taken back only while no other builds on it. */
  readonly #configuring = new Mutex();
  #consideredAt = -Infinity;

  constructor(engine: Engine, deleteOldVolume: DeleteOldVolume, onLost: (paths: string[]) => void) {
    this.#engine = engine;
    this.#deleteOldVolume = deleteOldVolume;
    this.#onLost = onLost;
  }

  settings(): Settings {
    const { settings } = this.#engine.state;
    return {
      redundancy: settings.redundancy,
      compression: settings.compression,
      retention: retentionOf(settings),
    };
  }

  configure(settings: SettingsChange): Promise<void> {
    return this.#configuring.run(() => this.#configure(settings));
  }

  async #configure(settings: SettingsChange): Promise<void> {
    const engine = this.#engine;
    engine.requireWritable();
    // A change to stale settings could undo another device's, or be undone by the merge with it.
    await engine.commit({ version: 'none' });
    await engine.refresh();
    await storeSettings(engine, (stored) => {
      const retention = { ...stored.retention, ...settings.retention };
      return changedSettings(stored, { ...settings, retention }, engine.context.format());
    });
  }

  async space({ signal }: { signal?: AbortSignal } = {}): Promise<SpaceReport> {
    const { measureSpace } = await upkeepJobs();
    await this.#engine.catalog.refresh('full');
    return this.#engine.runJob({ readOnly: true }, (engine) => measureSpace(engine, signal));
  }

  async collect(options: Parameters<Upkeep['collect']>[0] = {}): Promise<CollectReport | undefined> {
    const engine = this.#engine;
    const { catalog, state } = engine;
    if (options.onlyIfItPays) {
      const isRecent = (time: number) => Math.abs(catalog.now() - time) < UNASKED_INTERVAL_MS;
      if ([this.#consideredAt, state.collection?.time ?? 0].some(isRecent)) return undefined;
      this.#consideredAt = catalog.now();
    }
    const { collect, presentBlocks } = await upkeepJobs();
    if (options.dryRun) return catalog.withAllListed(() => collect(engine, options));
    engine.requireWritable();
    await this.#deleteOldVolume(options.graceMs === 0 ? 'now' : 'if due', options).catch((error) => {
      if (!hasCode(error, 'damaged', 'full')) throw error;
      engine.environment.warn(`The volume from before the last rekey stays. ${error.message}`, error.next);
    });
    // The job works on what is stored, so this process's changes go first. A full store may only take them after.
    const spared = await engine.commit({ version: 'minute' }).then(ignore, (error) => {
      // With no grace period the uploads of those changes go too.
      if (!hasCode(error, 'full') || (options.graceMs === 0 && !engine.canUploadAgain)) throw error;
      return presentBlocks(engine, forgettable(options.forget ?? []).map(pathOf));
    });
    let mayShowFreed = options.graceMs === 0;
    try {
      const report = await catalog.withAllListed(() => collect(engine, options, spared));
      await (mayShowFreed ? engine.refreshAtAnyRate() : engine.refresh(true));
      mayShowFreed = false;
      return report;
    } finally {
      // Nothing is merged after a failure, though its commit may have arrived.
      await engine.editFiles(async (workspace) => {
        workspace.afterCollection();
        workspace.mayShowFreed ||= mayShowFreed;
      });
    }
  }

  async repair(options: Parameters<Upkeep['repair']>[0] = {}): Promise<RepairReport> {
    const engine = this.#engine;
    engine.requireWritable({ evenIfBehind: true });
    const { repair } = await upkeepJobs();
    if (!engine.isHalted) await engine.commit({ version: 'minute' });
    const report = await engine.catalog.withEmptyMembers(() => {
      for (const member of engine.catalog.emptyMembers) {
        engine.environment.warn(
          `${member} has no images, so the repair fills it. If its disk was only unmounted, move them onto that disk before you mount it there.`,
        );
      }
      return repair(engine, options);
    });
    const givesUpChanges = options.acceptLoss && report.lostChanges && options.only?.lostChanges !== false;
    if (givesUpChanges) this.#onLost(await engine.startOver());
    await engine.refresh(true);
    await withdrawRemovedSlots(engine);
    return report;
  }

  async lostAmong(labels: string[], task: LongTask = {}): Promise<string[]> {
    const { lostAmong } = await upkeepJobs();
    return this.#engine.catalog.withAllListed(() => lostAmong(this.#engine, labels, task));
  }

  recognises(text: string): boolean {
    const label = parseLabel(text);
    return label !== undefined && this.#engine.environment.keyring.recognise(label) !== undefined;
  }

  async upgrade(): Promise<boolean> {
    if (this.#engine.context.format() === 1) await this.#deleteOldVolume('once due');
    return upgrade(this.#engine);
  }

  async writeNote(note: Uint8Array): Promise<void> {
    const engine = this.#engine;
    engine.requireWritable();
    await writeNote(engine.environment, note);
  }

  async beginPoolChange(): Promise<boolean> {
    this.#engine.requireWritable();
    await this.#deleteOldVolume('once due');
    return beginPoolChange(this.#engine);
  }

  async endPoolChange(): Promise<void> {
    this.#engine.requireWritable();
    await endPoolChange(this.#engine);
  }
}
