/**
 * Small named files that outlive the process, for one store on one machine: the sealed mark of the last
 * state seen, the labels of uploads that listings may not show yet, and the sealed listing of a large store
 * that is slow to list, at some 350 bytes an image. Names match `[a-z0-9-]+`.
 */
export interface LocalState {
  names(): Promise<string[]>;
  get(name: string): Promise<Uint8Array | undefined>;
  /** Atomic, and durable once it resolves. */
  set(name: string, value: Uint8Array): Promise<void>;
  delete(name: string): Promise<void>;
}

/**
 * Where one process keeps changes that the store does not have yet. It only ever sees ciphertext.
 * A write that finds no room throws `full`, and may be tried again.
 */
export interface Journal {
  /** Full segments for a local store skip the journal, unless this is set. */
  readonly takesEverything?: boolean;
  /** Writes the pieces one after another into a segment's file at `offset`. Segment names are hex. */
  write(segment: string, offset: number, pieces: Uint8Array[]): Promise<void>;
  read(segment: string, offset: number, length: number): Promise<Uint8Array>;
  /** Makes every earlier `write` durable, then atomically and durably replaces the record. */
  save(record: Uint8Array): Promise<void>;
  /** The record last saved, and the names of the segments that exist. */
  load(): Promise<{ record: Uint8Array | undefined; segments: string[] }>;
  /** Gives it a file of another journal as `name`, without a copy. Durable with the next `save`. */
  link?(from: Journal, segment: string, name: string): Promise<void>;
  /** Dropping a segment that does not exist succeeds. */
  drop(segment: string): Promise<void>;
}
