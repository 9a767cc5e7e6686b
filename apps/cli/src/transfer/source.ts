import { inspectSource, refuseEmptySource, type Source } from '@ffs/client';
import { nodeFiles } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { inputOf, outputOf } from './input.ts';
import { readPaths, readPatterns } from './patterns.ts';
import { refusePipeFromPowerShell } from './powershell.ts';

/** The options of `put` that say what is stored. */
export interface SourceOptions {
  exclude?: string[];
  excludeFrom?: string[];
  excludeCaches?: boolean;
  excludeLargerThan?: number;
  oneFileSystem?: boolean;
  filesFrom?: string[];
  fromCommand?: string;
  tar?: boolean;
  delete?: boolean;
}

export type Input =
  | { source: Source }
  | { source?: undefined; exclude: string[]; stream(signal: AbortSignal): AsyncIterable<Uint8Array> };

const usage = (message: string) => new FfsError('usage', message);

/** It refuses what it can before a password is asked for. */
export async function inputFrom(local: string, options: SourceOptions): Promise<Input> {
  const { filesFrom, fromCommand, tar } = options;
  if (local === '') throw usage('The source is empty. Give a file, a folder or -.');
  if (fromCommand !== undefined && local !== '-') throw usage('With --from-command, give - as the source.');
  if (fromCommand?.trim() === '') throw usage('--from-command needs a command.');
  const exclude = await readPatterns(options.exclude, options.excludeFrom);
  if (local !== '-' && !tar) {
    const only = filesFrom && (await Promise.all([...new Set(filesFrom)].map(readPaths))).flat();
    const source = await inspectSource(nodeFiles, local, { ...options, exclude, only });
    if (options.delete && source.stat.kind !== 'directory')
      throw usage('--delete needs a folder as the source.');
    if (options.delete) await refuseEmptySource(source);
    return { source };
  }
  if (filesFrom !== undefined || options.excludeCaches || options.oneFileSystem)
    throw usage('--files-from, --exclude-caches and --one-file-system need a folder as the source.');
  if (!tar && (options.delete || options.excludeLargerThan !== undefined))
    throw usage(
      `${options.delete ? '--delete' : '--exclude-larger-than'} needs a folder or a tar as the source.`,
    );
  if (local !== '-' && (await nodeFiles.stat(local, { follow: true }))?.kind === 'directory')
    throw usage('--tar needs a tar as the source: a file, or - for standard input.');
  if (local === '-' && !fromCommand) refusePipeFromPowerShell();
  return {
    exclude,
    stream: (signal) => (fromCommand ? outputOf(fromCommand, signal) : inputOf(local, signal)),
  };
}
