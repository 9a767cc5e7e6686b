/// <reference types="vite/client" />

/** False in the single-file build, which has no second file to register. */
declare const __SERVICE_WORKER__: boolean;

/** Only Chromium has it. */
declare function showDirectoryPicker(options: {
  id: string;
  mode: 'readwrite';
}): Promise<FileSystemDirectoryHandle>;

declare module '*/zip-writer.js' {
  /** The length of a ZIP of these entries, none of them compressed. */
  export function getEntriesSize(
    options: object,
    entries: { name: string; size: number; options: object }[],
    inOrder: boolean,
  ): Promise<number>;
}
