import type { FileKind, Special, Stat } from '@ffs/core';
import type { PublicSource, StoreAccess } from '@ffs/stores/portable';

/** Where the images are. */
export type Source =
  | { kind: 'public'; address: string; apiKey?: string; flickrUrl?: string }
  | { kind: 'relay'; origin: string; token: string; ticket?: string }
  | { kind: 'folder'; files: File[] }
  | DirectSource;

/** A store that the tab writes to by itself: by keys that were just typed, by sealed ones, or on this device. */
export type DirectSource =
  | { kind: 'keys'; access: StoreAccess }
  | { kind: 'paired'; pairing: string; publicSource?: PublicSource; isNew: boolean }
  | { kind: 'writable-folder'; handle: FileSystemDirectoryHandle };

/** A store's keys, sealed for the page to keep. */
export interface Pairing {
  pairing: string;
  address: string;
  publicSource?: PublicSource;
}

export type Halt = 'rekeyed' | 'rolled-back';

/** A path, in the present or in the snapshot or version named by `at`. */
export interface Place {
  path: string;
  at?: string;
}

/** What the page knows of a file. It is small, since a folder may have 100,000 of them. */
export interface Entry extends Place {
  name: string;
  kind: FileKind;
  size: number;
  mtime: number;
  hasThumbnail: boolean;
  media?: Stat['media'];
  target?: string;
  special?: Special;
}

/** Bytes that leave the worker as a stream. */
export type Content =
  ({ kind: 'file'; size: number; range?: { start: number; end: number } } & Place) | Archive;

/** A ZIP of these paths. With a `size`, it fails unless it comes out exactly that long. */
export interface Archive {
  kind: 'zip';
  paths: string[];
  /** What the top folder is called in it. */
  topName: string;
  at?: string;
  size?: number;
}

export interface Progress {
  done: number;
  total: number;
  step?: string;
  /** Set where bytes alone do not tell the time that is left. Null while it is not known. */
  secondsLeft?: number | null;
}

/** One thing to upload: a file, or without `file` a folder. `path` is relative to where it was dropped. */
export interface Upload {
  path: string;
  file?: File;
}
