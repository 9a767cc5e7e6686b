import type { FfsError } from '../errors.ts';
import type { NextStep } from '../next-step.ts';
import type { Files, Stat, WritableFiles } from './files.ts';
import type { Journal } from './local.ts';
import type { OfflineCopy } from './offline.ts';
import type { ByteRange, StoredImage } from './store.ts';

/** The versions of the native format. */
export type FormatVersion = 1 | 2;

/** Any `data` images of a stripe of `data + parity` rebuild the rest. No redundancy is 1+0. */
export interface Redundancy {
  data: number;
  parity: number;
}

/** How long automatic versions are kept: all of them, then one a day, a week, a month and a year. */
export interface Retention {
  hours: number;
  days: number;
  months: number;
  /** These three need format 2. They are absent when 0. */
  weeks?: number;
  years?: number;
  /** So many of the newest versions stay, however old they are. */
  last?: number;
}

export interface Settings {
  redundancy: Redundancy;
  compression: boolean;
  retention: Retention;
}

export interface Cancellable {
  signal?: AbortSignal;
}

export interface LongTask extends Cancellable {
  onProgress?: (progress: { step: string; done: number; total: number }) => void;
}

export interface Activity {
  /** Whether anything has changed that the store does not have. */
  dirty: boolean;
  pendingBytes: number;
  uploadedBytes: number;
  /** Why the last upload failed, until one succeeds. */
  failure?: Error;
  /** Files whose data was collected or rolled back while their writer was away, as of the last commit. At most 1,000. */
  lostFiles?: string[];
  /** Paths whose changes `recover` could not bring along, until this volume commits a new version of them. */
  lostFromJournals?: string[];
}

/** How a mount or a synced folder stands with its store. Each list has at most 1,000 paths. */
export interface Standing {
  /** The paths whose changes the store does not have. */
  waiting: string[];
  waitingCount: number;
  conflicts: string[];
  /** When the store last answered, by this machine's clock. */
  lastContact?: number;
  /** Why the last attempt failed, until one succeeds. */
  failure?: string;
}

export interface Status {
  files: number;
  directories: number;
  /** The length of all files in the present tree. */
  logicalBytes: number;
  /** This volume's images, and those of everything in the store. */
  storedBytes: number;
  images: number;
  storeImages: number;
  /** Present only when `status` was asked for `gains`. Both count the present tree's data. */
  gains?: { deduplicatedBytes: number; compressedBytes: number };
  /** The paths of conflict copies, at most 1,000. */
  conflicts: string[];
  /** The time of the newest commit. */
  time: number;
  /** Advice that holds as long as the volume is as it is, such as a weak format. */
  warnings: string[];
  /** What to do about the warnings. */
  next?: NextStep;
}

export interface ImageInfo extends StoredImage {
  /** `other` is an image that this volume's key does not recognise. */
  role: 'key' | 'commit' | 'data' | 'parity' | 'share' | 'note' | 'other';
}

export interface CheckOptions extends LongTask {
  readData?: boolean;
  /**
   * Without `readData`, on a native volume: verifies every byte of some images. A fraction of the bytes is chosen at
   * random. Parts 1 to `of` are the same each time, and together they are all.
   */
  subset?: { fraction: number } | { part: number; of: number };
}

export interface CheckReport {
  /** False if there is a bad image, a lost file or a problem. */
  ok: boolean;
  /** `structure` is the folders, and that every image is there with the right size. `data` is every byte. */
  verified: 'structure' | 'data';
  images: number;
  bytesRead: number;
  /** With a subset: how many of the images that hold the volume were verified, and the size of them all. */
  subset?: { images: number; ofImages: number; ofBytes: number };
  /** Images that are absent or corrupt, and whether redundancy can rebuild them. */
  badImages: { id: string; problem: 'missing' | 'corrupt'; recoverable: boolean }[];
  /** What cannot be read even so. `at` names the snapshot or version; it is absent for the present. */
  lostFiles: { path: string; at?: string }[];
  /** Any other damage, such as an unreadable commit. */
  problems: string[];
  /** Whether the newest commit cannot be read, so that the latest changes are missing. `problems` says so too. */
  lostChanges: boolean;
  /** No damage yet, but less protection from it than the settings ask for. */
  weaknesses: { message: string; next: NextStep }[];
  /** The most pressing thing to do about all this. */
  next?: NextStep;
}

export interface RepairReport {
  /** Whether a check of every byte would now find no damage. */
  ok: boolean;
  rebuiltImages: number;
  protectedImages: number;
  /** Where the newest readable version of a lost file was put: beside it, or with `acceptLoss` in its place. */
  salvaged: { path: string; from: string }[];
  /** What is beyond repair. It stays in the tree unless `acceptLoss` was given. */
  lostFiles: { path: string; at?: string }[];
  problems: string[];
  /** Whether the latest changes cannot be read. With `acceptLoss` they have been given up. */
  lostChanges: boolean;
  next?: NextStep;
}

/** What takes the room. The parts add up to `storedBytes`, and a block counts for the first that holds it. */
export interface SpaceReport {
  storedBytes: number;
  presentBytes: number;
  snapshotBytes: number;
  shareBytes: number;
  versionBytes: number;
  /** When retention lets the last version go that holds some of `versionBytes`. */
  versionsKeptUntil?: number;
  /** What nothing holds. */
  unusedBytes: number;
  /** The part of `unusedBytes` whose grace period is over. */
  freeableBytes: number;
  /** When the grace period of the rest ends, provided that a collection runs now to mark it. */
  unusedFreeAt?: number;
  /** Redundancy, key images, commits, the index and padding. */
  overheadBytes: number;
}

export interface CollectReport {
  versionsDropped: number;
  /** Those versions, newest first. */
  droppedVersions: PastState[];
  imagesDeleted: number;
  imagesWritten: number;
  freedBytes: number;
  /** Unused, but not yet for the whole grace period. */
  waitingBytes: number;
  /** With `forget`: how many states held one of the paths. */
  statesForgotten?: number;
  /** With `deleteForGood`. */
  leftovers?: Leftover[];
}

export interface PastState {
  /** What `at` takes: a snapshot's name, or for a version its time in ISO form, such as `2026-01-31T10:00:00.000Z`. */
  name: string;
  kind: 'snapshot' | 'version';
  time: number;
  /** What made it, as given to `commit`. */
  message: string;
  /** The name of the device that made it, if that had one. */
  device?: string;
  files: number;
  bytes: number;
}

export interface Difference {
  path: string;
  change: 'added' | 'removed' | 'changed' | 'attributes';
  before?: Stat;
  after?: Stat;
}

export interface Superseded {
  path: string;
  stat: Stat;
  state: PastState;
}

/** A file or folder that history has and the present lacks. */
export interface Deleted {
  path: string;
  stat: Stat;
  /** The name of the last state that had it. */
  moment: string;
  /** The time of the first state that lacked it. */
  deletedAt: number;
  /** When retention lets that last state go. Absent if a snapshot has it as it last was, or it is among the last few. */
  keptUntil?: number;
  /**
   * The older versions of it, or of the files in it, that led to nothing else. Newest first. `isSameFile` is false
   * for a file that one of them was saved, moved or restored over.
   */
  earlier: { path: string; stat: Stat; moment: string; isSameFile: boolean }[];
}

/** What `deleteForGood` left, although it is a version or copy of what went, or else was at the same path. */
export interface Leftover {
  /** For a link, the path that it shares. */
  path: string;
  where: 'present' | 'history' | 'link';
  isSameFile: boolean;
}

/** A snapshot's or version's name, or a time: the newest state at or before it. */
export type Moment = string | Date;

/** The files of a snapshot or version. */
export interface PastFiles extends Files {
  /** Like `History.restore`, but it keeps no version first, and leaves the storing to the next commit. */
  copyToPresent(path: string, target: string, options?: { overwrite?: boolean }): Promise<void>;
}

/** Methods that change something commit before they resolve, unless they say otherwise. */
export interface History {
  /**
   * Newest first. With a path, only the states in which it changed, with what it was then. With `followRenames`
   * it goes on under earlier names, and each state has the `path` of that time.
   */
  log(
    path?: string,
    options?: { followRenames?: boolean },
  ): Promise<(PastState & { stat?: Stat; path?: string })[]>;
  /** Newest first. It leaves out what was only moved, and what went together with its folder. */
  deleted(options?: { signal?: AbortSignal }): Promise<Deleted[]>;
  at(moment: Moment): Promise<PastFiles>;
  /** The name of a lasting version that equals the present. If there is none it makes one, for the next commit to store. */
  keepPresent(message: string): Promise<string>;
  /** From one state to another, or to the present. An added or removed folder is followed by its contents. */
  diff(from: Moment, to?: Moment, path?: string): AsyncIterable<Difference>;
  /**
   * Every file and folder at or below a path that was later removed or given other contents, with the last state
   * that had it so, newest first. What two states share is not read. Without `onDamage`, damage ends it.
   */
  superseded(path: string, onDamage?: (error: FfsError) => void): AsyncIterable<Superseded>;
  /** `onMade` is given its time, and is awaited before anything can be stored. */
  createSnapshot(name: string, options?: { onMade?(time: number): Promise<void> }): Promise<void>;
  deleteSnapshot(name: string): Promise<void>;
  /** Makes `path` (or `target`) what `path` was then, without copying data. Missing parents are made. */
  restore(moment: Moment, path: string, target?: string): Promise<void>;
  /**
   * Restores all in one commit, or none, and gives the state that each came from. Throws `EEXIST` for a target
   * that exists, unless `overwrite`.
   */
  restoreAll(
    items: { moment: Moment; path: string; target?: string }[],
    options?: { overwrite?: boolean },
  ): Promise<PastState[]>;
  /** Removes a path from the present, every past state and every share. Resolves with the number of states changed. */
  forget(path: string): Promise<number>;
  /**
   * Takes rows of `deleted` out of every snapshot, version and share, in one commit: each as it last was, under
   * any name that it had, and those of its `earlier` versions that the caller has left in it. Nothing else goes,
   * and the present stays as it is. Throws `EBUSY` for a row that is out of date. `signal` counts until the commit
   * begins.
   */
  deleteForGood(rows: Deleted[], options?: Cancellable): Promise<Leftover[]>;
}

export interface ShareOptions extends Cancellable {
  /** Show later changes too. */
  follow?: boolean;
  password?: string;
  /** Frozen shares only. Both take whole paths in the volume. Redacted bytes read as zeros. */
  exclude?: string[];
  redact?: (ByteRange & { path: string })[];
  /** Frozen shares only. Of all that the folder holds, only the files at these whole paths are shown. */
  only?: string[];
  /** Is given the share's id, and is awaited before anything can be stored. */
  onMade?(id: string): Promise<void>;
}

export interface ShareInfo {
  id: string;
  path: string;
  follow: boolean;
  hasPassword: boolean;
  time: number;
  /** The secret part of the link, in base64url: the key and the signer's fingerprint. */
  token: string;
}

/** Methods that change something commit before they resolve. */
export interface Shares {
  /** If it fails or is cancelled there is no link, then or later. */
  create(path: string, options?: ShareOptions): Promise<ShareInfo>;
  list(): Promise<ShareInfo[]>;
  revoke(id: string): Promise<void>;
  /** The images that a receiver needs. */
  imagesOf(id: string): Promise<StoredImage[]>;
}

export interface PasswordInfo {
  id: string;
  time: number;
  /** Whether it opened this volume. */
  current: boolean;
  /** Set if it was removed, but its key images are in the store. It opens the volume until a writer deletes them. */
  removed?: boolean;
}

export interface RekeyPlan {
  /** Room that the copy takes until the old volume is deleted. */
  bytesNeeded: number;
  /** How far an interrupted rekey has come. */
  unfinished?: 'copying' | 'deleting';
  passwords: PasswordInfo[];
  shares: ShareInfo[];
}

export interface Keys {
  recoveryKey(): string;
  passwords(): Promise<PasswordInfo[]>;
  /** Throws `EEXIST` if the password already opens a volume in this store. */
  addPassword(password: string, task?: Cancellable): Promise<void>;
  /** Refuses to remove the last one. */
  removePassword(id: string): Promise<void>;
  /**
   * Adds this password, then removes the current one (all others, if the recovery key opened the volume). If it
   * fails or is cancelled the passwords are as they were, unless the error's reason is `passwords-remain`.
   */
  changePassword(password: string, task?: Cancellable): Promise<void>;
  /** Whether the key images prove that `addChaff` made this volume. Those of the first release do not. */
  isMarkedAsChaff(): boolean;
  planRekey(): Promise<RekeyPlan>;
  /**
   * Copies the volume under fresh keys that only `password` opens, then deletes the old one. Run it again
   * with the same password to resume. This volume is closed afterwards. Where listings lag, the old images may have
   * to stay until `oldVolumeKeptUntil`; the first `Upkeep.collect` after that deletes them.
   */
  rekey(
    password: string,
    task?: LongTask & { onRecoveryKey?: (key: string) => void },
  ): Promise<{ recoveryKey: string; oldVolumeKeptUntil?: number }>;
  /**
   * Ends an unfinished rekey and deletes what it has copied. False if there is none. Throws `EBUSY` once the
   * new password opens the copy.
   */
  undoRekey(): Promise<boolean>;
  /** Deletes every image of this volume, and closes it. */
  destroy(): Promise<void>;
}

export interface Upkeep {
  settings(): Settings;
  /** Commits. What is absent stays as it is. A new redundancy applies to what is already stored after `repair`. */
  configure(
    settings: Partial<Omit<Settings, 'retention'> & { retention: Partial<Retention> }>,
  ): Promise<void>;
  /** Reads all metadata, and changes nothing. */
  space(options?: { signal?: AbortSignal }): Promise<SpaceReport>;
  /**
   * With `onlyIfItPays`, resolves with undefined when the last collection is recent or little would be freed.
   * With `keepVersions`, no version is dropped, however old. The paths in `forget` are forgotten in the same
   * commit: with no grace period, that works in a store too full for `History.forget`. If no state
   * has any of them, it does nothing and resolves with undefined.
   */
  collect(
    options?: LongTask & {
      graceMs?: number;
      dryRun?: boolean;
      onlyIfItPays?: boolean;
      keepVersions?: boolean;
      /** The names of the only versions that may be dropped, such as those that a dry run has shown. */
      onlyVersions?: string[];
      forget?: string[];
      /** As for `History.deleteForGood`, and in the same commit like `forget`. */
      deleteForGood?: Deleted[];
    },
  ): Promise<CollectReport | undefined>;
  /** Verifies every byte, rebuilds what it can, and restores the set redundancy and its spread over a pool. */
  repair(
    options?: LongTask & {
      acceptLoss?: boolean;
      /** With `acceptLoss`: the losses that were agreed to. If there are others too, none is given up. */
      only?: Pick<RepairReport, 'lostFiles' | 'lostChanges' | 'problems'>;
    },
  ): Promise<RepairReport>;
  /**
   * Of the labels of images that only a copy holds, those that the store has lost. It reads all metadata, and throws
   * if other images are lost for good.
   */
  lostAmong(labels: string[], task?: LongTask): Promise<string[]>;
  /** Whether an image with this label is of this volume, wherever it is kept. */
  recognises(label: string): boolean;
  /**
   * Makes a format 1 volume format 2, and resolves with false if it is that already. It rewrites no data, and may be
   * run again after any failure. The first release of FFS then refuses the volume.
   */
  upgrade(): Promise<boolean>;
  /** Keeps up to 64 KiB on every member of the store, for `Unlocked.readNote`. It replaces the last note. */
  writeNote(note: Uint8Array): Promise<void>;
  /**
   * Makes every device refuse a rekey until `endPoolChange`, and throws if one is unfinished.
   * False if an interrupted change had done so already.
   */
  beginPoolChange(): Promise<boolean>;
  endPoolChange(): Promise<void>;
}

export interface CommitOptions {
  /** Shown in the log. */
  message?: string;
  /**
   * The version's own date, in the past, under which history shows and finds it. With one, a version is kept even
   * if nothing has changed. Its age still counts from when it was replaced here. Needs format 2.
   */
  date?: number;
  /** Whether to keep this state as a version: always (the default), at most one a minute, or not. */
  version?: 'always' | 'minute' | 'none';
}

/** An opened volume of either format, or a share. */
export interface Volume extends WritableFiles {
  readonly format: 'native' | 'classic' | 'share';
  /** Absent for a classic volume. An upgrade from another device changes it while the volume is open. */
  readonly formatVersion?: FormatVersion;
  /** Names the volume in local state, and reveals nothing about it. */
  readonly id: string;
  /** Why changes are refused with `EROFS`, if they are. */
  readonly readOnly: string | undefined;
  /**
   * Set while a newer commit than the state shown cannot be used: it is `damaged`, or it is `incomplete`
   * because images that it needs have not arrived.
   */
  readonly behind: 'damaged' | 'incomplete' | undefined;
  /** In a share: the name of what is shared, empty for a whole volume. Both are absent if the first release made it. */
  readonly shared?: { name?: string; follow?: boolean };
  /**
   * Set while the volume is read-only because of what has happened to its store: `no-volume` after a rekey,
   * `rolled-back`, or `damaged` while a state that this machine has seen cannot be read. It clears if the
   * images come back. What the journal holds stays there.
   */
  readonly halt?: FfsError | undefined;
  /** The ids that the volume had before it was rekeyed. `recover` takes their journals too. */
  readonly formerIds?: string[];
  /** Whether a photo host shows its images to their owner alone, whatever it does with other volumes'. */
  readonly isPrivate?: boolean;
  /** Undefined where the format has no such thing. */
  readonly history: History | undefined;
  readonly shares: Shares | undefined;
  readonly keys: Keys | undefined;
  readonly upkeep: Upkeep | undefined;
  /** Present in a native volume that was opened with a place for it. */
  readonly offline?: OfflineCopy;

  /**
   * Stores every change made so far, open files included, and does nothing if there is none. After a failure
   * the changes are kept, and it may be called again. Long writes also commit checkpoints by themselves.
   */
  commit(options?: CommitOptions): Promise<void>;
  /** Makes every change so far durable: in the journal if there is one, otherwise in the store. */
  sync(): Promise<void>;
  /**
   * For files that were written and then removed again: takes them out of the versions that are not stored yet,
   * and sends no more of any data that nothing uses. A commit or `writeFile` under way fails with `cancelled`, and
   * may be repeated. It does nothing while a file is open, and must not run beside `setThumbnail`.
   */
  withdraw?(files: Stat[]): Promise<void>;
  /**
   * Merges other writers' commits. True if there were any. The listing is short, unless `listAll` is to show
   * `isIntact` what has gone from the store since the volume was opened.
   */
  refresh(options?: { listAll?: boolean }): Promise<boolean>;
  /** Names the stored state that is shown, for `includes`. */
  heads?(): string[];
  /** Whether the state shown is that one or builds on it, as it does not after a rollback. A rekey changes nothing. */
  includes?(heads: string[]): Promise<boolean>;
  /**
   * Names, or leaves empty, the changes that may use freed data and the last repair that gave files up. Whoever keeps
   * copies of files can tell by a new name that those may be the only good ones.
   */
  losses?(): { suspected: string; accepted: string };
  /** Publishes what a process that died left in its journal. The caller then removes the journal. */
  recover(journal: Journal): Promise<void>;
  /** 32 secret bytes for sealing what a device keeps. They stay the same until a rekey, and open nothing in the store. */
  localKey(purpose: string): Uint8Array;
  activity(): Activity;
  /** The paths whose changes the store does not have. */
  waiting?(): Promise<Pick<Standing, 'waiting' | 'waitingCount'>>;
  /** It may list the whole store, unless an `estimate` of the stored bytes and images will do. */
  status(options?: { gains?: boolean; estimate?: boolean }): Promise<Status>;
  images(): Promise<ImageInfo[]>;
  /** Checks the structure and that every image is there; with `readData`, every byte. Changes nothing. */
  check(options?: CheckOptions): Promise<CheckReport>;
  /** Stops background work. It does not commit. */
  close(): Promise<void>;
}
