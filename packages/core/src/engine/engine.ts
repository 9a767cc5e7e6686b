// All that history, shares, keys, upkeep and rekey know of the engine below them.
import type { OpenOptions } from '../api/options.ts';
import type { CommitOptions } from '../api/volume.ts';
import type { BTrees } from '../blocks/btree.ts';
import type { DedupIndex } from '../blocks/dedup-index.ts';
import type { CommitLoader } from '../commits/commit-loader.ts';
import type { Environment } from '../commits/environment.ts';
import type { View } from '../commits/heads.ts';
import type { NamedRoot } from '../commits/named-roots.ts';
import type { Outbox } from '../commits/outbox.ts';
import type { Rearrangement } from '../commits/pending-commit.ts';
import type { State } from '../commits/state.ts';
import type { Dot } from '../dot.ts';
import type { WriteContext } from '../files/context.ts';
import type { Workspace } from '../files/workspace.ts';
import type { Catalog } from '../images/catalog.ts';
import type { ImageEntry } from '../images/image-entry.ts';
import type { SegmentReader } from '../segments/segment-reader.ts';
import type { Table } from '../tree/table.ts';

/** The state of an open volume, and the means to read what it refers to. */
export interface StateReader {
  readonly environment: Environment;
  readonly catalog: Catalog;
  readonly reader: SegmentReader;
  readonly trees: BTrees;
  readonly commits: CommitLoader;
  /** For building trees beside the volume's own, such as a share's. */
  readonly context: WriteContext;
  /** The stored commits that it builds on. */
  readonly view: Readonly<View>;
  /** `view` with this writer's changes, but for the very latest changes to files. */
  readonly state: Readonly<State>;
  readonly roots: Pick<Table<NamedRoot>, 'get' | 'withPrefix'>;
}

/** The state while one change is being made to it. Nothing else changes meanwhile. */
export interface Draft extends StateReader {
  /** The dot for whatever the change adds. */
  readonly dot: Dot;
  readonly roots: Table<NamedRoot>;
  readonly workspace: Workspace;
  /** Changes fields of the state itself. */
  amend(patch: Partial<State>): void;
  /** Brings `state` up to date with the changes to `workspace` and `roots`. */
  flush(): Promise<void>;
  /** After `flush`: goes on from a state that includes this one. */
  become(state: State): Promise<void>;
}

export interface Engine extends StateReader {
  /** Whether the store lacks a state that this writer or its machine has seen, so that nothing can be committed. */
  readonly isHalted: boolean;
  /** Whether every unpublished block is in memory or in a journal. */
  readonly canUploadAgain: boolean;
  readonly outbox: Pick<Outbox, 'batch'>;
  /** Throws if nothing may be changed. `evenIfBehind` is for the job that gives the lost state up. */
  requireWritable(options?: { evenIfBehind?: boolean }): void;
  /** Gives up a state that the store has lost, and goes on from what the store holds. Gives the paths that are lost. */
  startOver(): Promise<string[]>;
  /** The state with every change made so far. */
  snapshot(): Promise<State>;
  /**
   * Makes a change and commits it. If the commit fails, the change is taken back, so that no later commit
   * carries it out. After one that `forgets`, the state before it is not kept as a version.
   */
  change<T>(message: string, apply: (draft: Draft) => Promise<T>, options?: { forgets: boolean }): Promise<T>;
  /** Changes files as a call on the volume does: the next commit stores that. */
  editFiles<T>(edit: (workspace: Workspace) => Promise<T>): Promise<T>;
  commit(options?: CommitOptions): Promise<void>;
  /** Commits the present as a version, although it may not have changed. */
  keepVersion(message: string): Promise<void>;
  /** Makes the present a version that the next commit will store, and gives its time. */
  noteVersion(message: string): Promise<number>;
  /** Merges other writers' commits; with `takeAny`, even those whose metadata is not all there. */
  refresh(takeAny?: boolean): Promise<boolean>;
  /** The same with `takeAny`, and even beside a commit that has failed, where `refresh` merges nothing. */
  refreshAtAnyRate(): Promise<boolean>;
  /** The states of the newest listed commits that can be read, merged by this writer or not. */
  listedStates(): Promise<State[]>;
  /** Runs a task after every commit and refresh that has been asked for, and before any other. */
  inTurn<T>(task: () => Promise<T>): Promise<T>;
  /**
   * Runs a job on the stored state as a writer of its own, so that its commits meet this writer's as any
   * other's do. The job must find all that this writer has seen stored, or it fails with `rolled-back`.
   */
  runJob<T>(options: OpenOptions, job: (engine: JobEngine) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** A writer that one job has to itself, and may use to move blocks between images. */
export interface JobEngine extends Engine {
  readonly dot: Dot;
  readonly outbox: Outbox;
  readonly index: DedupIndex;
  /** Makes a change that the job's next commit will store. */
  prepare<T>(apply: (draft: Draft) => Promise<T>): Promise<T>;
  /** Makes the present a version under the date of the last commit, unless the newest version has it. */
  keepStoredState(): Promise<void>;
  /** Stores the blocks again that one head has collected and another still uses. True if a commit must map any. */
  rescueCollected(): Promise<boolean>;
  /** The same for blocks that no `readable` one of the `mapped` images holds, from images of earlier commits. */
  rescueReplaced(mapped: ImageEntry[], readable: ImageEntry[]): Promise<boolean>;
  /** Commits a change of the map on the state that it was planned for. It deletes no image. */
  rearrange(rearrangement: Rearrangement): Promise<void>;
  /** Treats the view as the newest, once the commits that it was behind have been given up. */
  acceptView(): void;
}
