import type { Stat } from '../api/files.ts';
import type { Journal } from '../api/local.ts';
import type { OfflineCopy } from '../api/offline.ts';
import type {
  Activity,
  CheckOptions,
  CheckReport,
  CommitOptions,
  FormatVersion,
  History,
  ImageInfo,
  Keys,
  Shares,
  Status,
  Upkeep,
  Volume,
} from '../api/volume.ts';
import { ignore } from '../async.ts';
import { formatOf } from '../commits/format.ts';
import { isSeenBy } from '../commits/heads.ts';
import { JournalKeeper } from '../commits/journal-keeper.ts';
import { dotKey } from '../dot.ts';
import type { Writer } from '../engine/writer.ts';
import { FileEditor } from '../files/file-editor.ts';
import { NativeHistory } from '../history/history.ts';
import { isPrivateSalt } from '../images/label.ts';
import { NativeShares } from '../shares/shares.ts';
import { NativeUpkeep, upkeepJobs } from '../upkeep/upkeep.ts';
import { deleteReturnedImages } from './after-commit.ts';
import { LostWrites, pinsOf } from './lost-writes.ts';
import { NativeKeys } from './native-keys.ts';
import { oldVolumeDeleter } from './replaced.ts';
import { imagesOf, statusOf } from './status.ts';
import { waitingIn } from './waiting.ts';
import { withdraw } from './withdraw.ts';

export class NativeVolume extends FileEditor implements Volume {
  readonly format = 'native';
  readonly id: string;
  readonly history: History;
  readonly shares: Shares;
  readonly keys: Keys;
  readonly upkeep: Upkeep;
  readonly offline: OfflineCopy | undefined;
  readonly #engine: Writer;
  readonly #journal: JournalKeeper;
  readonly #lostWrites: LostWrites;

  constructor(
    engine: Writer,
    labelKey: Uint8Array | undefined,
    copyOf?: (journal: JournalKeeper, lostWrites: LostWrites) => OfflineCopy,
  ) {
    const { replica, publisher } = engine;
    super(replica.workspace);
    this.#engine = engine;
    this.#journal = new JournalKeeper(replica, publisher);
    this.#lostWrites = new LostWrites(engine, this.#journal);
    this.id = replica.environment.keyring.volumeId;
    this.history = new NativeHistory(engine, () => this.#lostWrites.after('commit'));
    this.shares = new NativeShares(engine);
    this.keys = new NativeKeys(engine, labelKey);
    this.upkeep = new NativeUpkeep(engine, oldVolumeDeleter(engine), (paths) => this.#lostWrites.add(paths));
    this.offline = copyOf?.(this.#journal, this.#lostWrites);
  }

  get formatVersion(): FormatVersion {
    return formatOf(this.#engine.state);
  }

  get salt(): string {
    return this.#engine.replica.environment.keyring.salt;
  }

  get readOnly(): string | undefined {
    return this.#engine.replica.readOnly;
  }

  get isPrivate(): boolean {
    return isPrivateSalt(this.#engine.environment.keyring.salt);
  }

  get formerIds(): string[] {
    return this.#engine.state.settings.formerVolumes?.map(({ id }) => id) ?? [];
  }

  get halt(): Volume['halt'] {
    return this.#engine.replica.halt;
  }

  get behind(): Volume['behind'] {
    return this.#engine.view.behind;
  }

  async commit(options?: CommitOptions): Promise<void> {
    await this.#journal.commit(options);
    await this.#lostWrites.after('commit');
  }

  async sync(): Promise<void> {
    await this.#journal.sync();
    await this.#lostWrites.after('sync');
  }

  withdraw(files: Stat[]): Promise<void> {
    return withdraw(this.#engine, this.#journal, files);
  }

  async refresh({ listAll = false } = {}): Promise<boolean> {
    if (listAll) await this.#engine.catalog.refresh('full');
    const hasMoved = await this.#engine.refresh();
    // This writer may have published a share again before it learnt of the revocation.
    if (hasMoved) await deleteReturnedImages(this.#engine);
    return hasMoved;
  }

  heads(): string[] {
    return this.#engine.view.heads.map(({ dot }) => dotKey(dot));
  }

  async includes(heads: string[]): Promise<boolean> {
    const { trees, view } = this.#engine;
    for (const [writer, clock] of heads.map((head) => head.split(':')))
      if (!(await isSeenBy(trees, view.heads, { writer, clock: Number(clock) }))) return false;
    return true;
  }

  losses() {
    const { state } = this.#engine;
    return {
      // A collection takes the pins away, whether or not the caller has seen them.
      suspected: [...pinsOf(state), ...(state.collection ? [dotKey(state.collection.dot)] : [])].join(),
      accepted: state.acceptedLoss ? dotKey(state.acceptedLoss) : '',
    };
  }

  async recover(journal: Journal): Promise<void> {
    // The journal may build on a commit that only the old volume has.
    await oldVolumeDeleter(this.#engine)('if due').catch(ignore);
    await this.#engine.replica.withMountsShelves(async () => {
      const losses = await this.#journal.recover(journal, (paths) => this.#lostWrites.addFromJournal(paths));
      await this.#lostWrites.afterRecovery();
      this.#lostWrites.add(losses);
    });
  }

  localKey(purpose: string): Uint8Array {
    return this.#engine.replica.environment.keyring.localKey(purpose);
  }

  activity(): Activity {
    const { replica, publisher } = this.#engine;
    const { outbox, workspace } = replica;
    const dirty = publisher.isDirty;
    return {
      dirty,
      pendingBytes: dirty ? Math.max(1, outbox.unstoredBytes + workspace.openFiles.dirtyBytes) : 0,
      uploadedBytes: outbox.queue.uploadedBytes,
      failure: outbox.queue.failure ?? publisher.failure,
      lostFiles: this.#lostWrites.paths,
      lostFromJournals: this.#lostWrites.fromJournals,
    };
  }

  waiting() {
    return waitingIn(this.#engine);
  }

  status({ gains = false, estimate = false } = {}): Promise<Status> {
    const measure = () => statusOf(this.#engine, gains);
    return estimate ? measure() : this.#engine.catalog.withAllListed(measure);
  }

  images(): Promise<ImageInfo[]> {
    return this.#engine.catalog.withAllListed(async () => imagesOf(this.#engine.environment));
  }

  async check(options: CheckOptions = {}): Promise<CheckReport> {
    const { check } = await upkeepJobs();
    return this.#engine.catalog.withEmptyMembers(() => check(this.#engine, options));
  }

  close(): Promise<void> {
    return this.#engine.close();
  }
}
