// The entry points in this folder are a promise to other people's programs: add with care, and never remove.

export { createVolume, openVolume } from '@ffs/client';
export type {
  Attributes,
  ByteRange,
  CommitOptions,
  CreateOptions,
  DirectoryEntry,
  ErrorCode,
  Fetched,
  FileHandle,
  Files,
  ListOptions,
  ListPage,
  LocalState,
  NextStep,
  OpenOptions,
  Platform,
  PutOptions,
  Secret,
  Settings,
  Stat,
  Store,
  StoredImage,
  StoreSpace,
  StoreTraits,
  UnlockOptions,
  Volume,
  WriteOptions,
} from '@ffs/core';
export { FfsError, hasCode, joinPath } from '@ffs/core';
