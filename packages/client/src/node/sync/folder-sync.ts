import { isAbsolute } from 'node:path';
import { FfsError, isWellFormed, isWithin, refusal } from '@ffs/core';
import {
  cacheDirectory,
  listSyncedFolders,
  pendingWork,
  type SyncState,
  saveSyncedFolder,
  stateDirectory,
  syncStateOf,
} from '@ffs/machine';
import { membersOf } from '../../pool/live-store.ts';
import type { Session } from '../../session/session.ts';
import { isConflictCopy } from '../../sync/names.ts';
import type { Ignores } from '../../sync/scan-volume.ts';
import { childPath, eachAgreed, nothingAgreed } from '../../sync/trees.ts';
import { resolveAhead } from '../../transfer/full-paths.ts';
import { nodeFiles } from '../files/node-files.ts';
import {
  type Agreement,
  isSameMarker,
  loadAgreement,
  type Marker,
  makeMarker,
  readMarker,
  saveAgreement,
} from './agreement.ts';
import type { SyncOptions, SyncReport, SyncRules } from './options.ts';
import { MoveFailed, Pass } from './pass.ts';
import { chosenPath, ignoresOf } from './rules.ts';
import { overtaken, Run } from './run.ts';
import { versionAt } from './scan-local.ts';

/** A pass follows another to carry its conflict copies over, or for what has changed meanwhile. */
const MOST_PASSES = 8;

/** A local folder that is kept in step with a path in a volume. No other process syncs it until it is closed. */
export class FolderSync {
  /** As it was last saved. */
  #agreement: Agreement | undefined;
  #marker: Marker | undefined;
  #startsOver = false;
  readonly #tooLarge = new Set<string>();

  private constructor(
    /** Its real path. */
    readonly folder: string,
    readonly path: string,
    readonly ignores: Ignores & { flawedPatterns: string[] },
    private readonly rules: SyncRules,
    private readonly state: SyncState,
    readonly close: () => Promise<void>,
  ) {}

  /** It refuses before a password is asked for, but loads nothing yet: deriving the key needs the memory first. */
  static async open(
    given: string,
    path: string,
    { exclude, only }: SyncRules,
    options: Pick<SyncOptions, 'dryRun'> & { startOver?: boolean } = {},
  ): Promise<FolderSync> {
    const { absolute, real } = await resolveAhead(nodeFiles, nodeFiles.spell(given) || '.');
    const kind = (await nodeFiles.stat(real))?.kind ?? 'directory';
    if (given === '' || kind !== 'directory')
      throw new FfsError('usage', `${given} is not a folder. Only a folder can be synced.`, { path: given });
    if (!isWellFormed(real))
      throw new FfsError('usage', `${given} has a name that is not UTF-8. Rename it.`, { path: given });
    const rules = {
      exclude,
      only: only.map((one) => chosenPath(nodeFiles.spell(one), [absolute, real, path])),
    };
    const ignores = await ignoresOf(rules, { absolute, real });
    const state = syncStateOf(real);
    const unlock = options.dryRun ? async () => {} : await state.lock();
    if (!unlock)
      throw new FfsError('EBUSY', `${real} is being synced already. Wait for that, or stop it.`, {
        path: real,
      });
    const sync = new FolderSync(real, path, ignores, rules, state, unlock);
    sync.#startsOver = options.startOver ?? false;
    return sync;
  }

  /** Makes both sides agree, as the volume is now shown. */
  async run(session: Session, options: SyncOptions): Promise<SyncReport> {
    const { volume, found } = session;
    const device = volume.formatVersion === 1 ? undefined : await found.device.name?.();
    const run = new Run(
      volume,
      { local: this.folder, volume: this.path },
      device || undefined,
      this.#tooLarge,
      options,
    );
    for (const line of this.ignores.flawedPatterns) run.notice('pattern-matches-nothing', line);
    const conflicts: string[] = [];
    let followsMoves = true;
    for (let passes = 1; ; passes++) {
      requireWhole(session, options);
      // What an earlier attempt has left in the volume must not pass for stored.
      if (!options.dryRun) await volume.commit({ message: `sync ${this.path}` });
      const agreement = await this.#agreementWith(session, options);
      this.#agreement = undefined;
      run.beginPass();
      try {
        await this.#passOver(run, agreement, followsMoves);
      } catch (error) {
        if (!(error instanceof MoveFailed)) throw error;
        followsMoves = false;
        continue;
      }
      if (!options.dryRun) this.#agreement = agreement;
      if (run.wantsAnotherPass && passes < MOST_PASSES) continue;
      if (run.wantsAnotherPass) run.tally.fail('.', overtaken());
      eachAgreed(
        agreement.tree,
        (_, name, parent) => isConflictCopy(parent, name) && conflicts.push(childPath(parent, name)),
      );
      break;
    }
    if (!options.dryRun) await this.noteContact(session, run.failed.size);
    return { ...run.counts, conflicts: conflicts.sort(), failed: run.failed.size, bytes: run.tally.bytes };
  }

  /** For whoever asks how the folder stands. The record is not sealed, so it names no file. */
  async noteContact({ store, volume }: Session, waitingCount: number): Promise<void> {
    const { folder, path } = this;
    const now = Date.now();
    const standing = { waiting: [], conflicts: [], waitingCount, lastContact: now };
    await saveSyncedFolder({
      folder,
      path,
      store: store.address,
      volumeId: volume.id,
      checkedAt: now,
      ...standing,
    });
  }

  /** It never fails, since the failure may be that of a full disk. */
  async noteFailure({ message, path, dest }: Error & { path?: string; dest?: string }): Promise<void> {
    let failure = message;
    // The record is not sealed.
    for (const named of [dest, path])
      if (named && !isWithin(this.folder, named) && !isWithin(this.path, named))
        failure = failure.replaceAll(named, '...');
    const note = async () => {
      const last = (await listSyncedFolders()).find(({ folder }) => folder === this.folder);
      if (last) await saveSyncedFolder({ ...last, checkedAt: Date.now(), failure });
    };
    await note().catch(() => {});
  }

  #passOver(run: Run, agreement: Agreement, followsMoves: boolean): Promise<void> {
    const { folder, ignores, state } = this;
    const marker = this.#marker;
    const requireMarker = () => {
      if (marker && !isSameMarker(marker, readMarker(folder)))
        throw new FfsError('EBUSY', `${folder} has gone while it was being synced. Is its disk mounted?`, {
          path: folder,
        });
    };
    const save = async () => marker && saveAgreement(state, folder, marker, agreement);
    const hasFolder = !!marker || versionAt(folder) !== undefined;
    return new Pass(run, agreement, { ignores, followsMoves, hasFolder, requireMarker, save }).make();
  }

  async #load({ confirm }: SyncOptions): Promise<void> {
    const marker = readMarker(this.folder);
    if (this.#agreement && this.#marker && isSameMarker(this.#marker, marker)) return;
    const loaded = this.#startsOver ? undefined : await loadAgreement(this.state, marker);
    this.#marker = marker;
    this.#agreement = loaded === 'other-folder' ? undefined : loaded;
    if (loaded !== 'other-folder') return;
    await confirm({ about: 'other-folder' });
    this.#startsOver = true;
  }

  async #agreementWith(session: Session, options: SyncOptions): Promise<Agreement> {
    const { volume } = session;
    const { path, rules } = this;
    const ownFolders = await this.#ownFoldersOf(session);
    await this.#load(options);
    let last = this.#agreement;
    const isSameVolume = !!last && [volume.id, ...(volume.formerIds ?? [])].includes(last.volumeId);
    if (last && (!isSameVolume || last.path !== path)) {
      await options.confirm({ about: 'other-volume', path: last.path, isSameVolume });
      last = undefined;
    }
    const top = await volume.stat(path);
    if (top && top.kind !== 'directory')
      throw refusal('ENOTDIR', path, 'not a folder in the volume. Choose another path.');
    if (!top && !versionAt(this.folder))
      throw new FfsError(
        'ENOENT',
        `There is no ${this.folder} here, and no ${path} in the volume. Make one of them.`,
      );
    const agreement = {
      heads: [],
      tree: nothingAgreed(),
      ...last,
      volumeId: volume.id,
      path,
      rules,
      ownFolders,
    };
    const hasOtherRules =
      JSON.stringify([last?.rules, last?.ownFolders]) !== JSON.stringify([rules, ownFolders]);
    if (hasOtherRules) {
      // A fingerprint stands for a listing that was made by the old rules.
      agreement.tree.fingerprint = undefined;
      eachAgreed(agreement.tree, (node) => node.children && Object.assign(node, { fingerprint: undefined }));
    }
    if (hasOtherRules && !options.dryRun) {
      this.#marker ??= await makeMarker(this.folder);
      await saveAgreement(this.state, this.folder, this.#marker, agreement);
      this.#startsOver = false;
      // A first sync may take days or never end, and the folder's files wait meanwhile.
      await this.noteContact(session, 0);
    }
    return agreement;
  }

  /** Those inside the folder, which a sync would otherwise chase for ever. */
  async #ownFoldersOf({ store, volume, found }: Session): Promise<string[]> {
    const { mounts } = await pendingWork(volume.id, found.addresses);
    const places = [...membersOf(store).filter(isAbsolute), ...mounts.map(({ mountPoint }) => mountPoint)];
    const real = (paths: string[]) =>
      Promise.all(
        paths.map((path) =>
          resolveAhead(nodeFiles, path).then(
            ({ real }) => real,
            () => path,
          ),
        ),
      );
    if ((await real(places)).some((place) => isWithin(this.folder, place)))
      throw new FfsError(
        'usage',
        `${this.folder} is in the store, or in a mount of it. Choose another folder.`,
        { path: this.folder },
      );
    const own = await real([...membersOf(store).filter(isAbsolute), stateDirectory(), cacheDirectory()]);
    return own.filter((path) => isWithin(path, this.folder));
  }
}

/** A sync takes what the volume lacks for deleted, so it must see all of it. */
function requireWhole(session: Session, { dryRun }: SyncOptions): void {
  const { volume } = session;
  if (volume.format !== 'native')
    throw new FfsError('ENOTSUP', 'Only a native volume can be synced, since that takes its history.', {
      next: volume.format === 'classic' ? 'import-classic' : undefined,
    });
  if (volume.halt) throw volume.halt;
  if (volume.readOnly && !dryRun)
    throw new FfsError('EROFS', `Nothing can be changed here: ${volume.readOnly}`);
  if (volume.behind === 'damaged')
    throw new FfsError('damaged', 'The newest state of the volume is damaged, so nothing is synced.', {
      next: 'check',
    });
  session.requireNewestState('nothing is synced');
}
