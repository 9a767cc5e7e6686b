import { FfsError, splitPath } from '@ffs/core';
import { type Command, Option } from 'commander';
import { parseSize } from './units.ts';

/** The options that every action receives beside its own. */
export interface CommonOptions {
  json?: boolean;
  quiet?: boolean;
  /** False under `--no-trace`: nothing may be written to this machine. */
  trace: boolean;
  passwordFile?: string;
  proxy?: string;
  acceptRollback?: boolean;
  format?: 'native' | 'classic';
  joinPool?: boolean;
  ownerPasswordFile?: string;
  /** Set by the command for which the owner password is a new one, and unseals nothing. */
  keepSealed?: boolean;
  /** Only on commands that add {@link atOption}. */
  at?: string;
  /** Bytes a second. Only on commands that add {@link limitUploadOption}. */
  limitUpload?: number;
  /** Bytes of ciphertext to keep on the disk. Only on `mount`. */
  cache?: number;
}

export interface Help {
  /** One short line, in lower case and with no full stop. */
  summary: string;
  /** Whole sentences, for the command's own help. */
  details?: string;
  examples?: string[];
}

export function addCommonOptions(program: Command): void {
  program
    .option('--password-file <file>', 'read the password from a file, not from FFS_PASSWORD or a prompt')
    .option('--json', 'report as JSON')
    .option('-q, --quiet', 'show no progress and no summary')
    .option('--no-trace', 'keep nothing on this machine')
    .option('--proxy <url>', 'reach the store through an http:// or socks5h:// proxy')
    .option('--join-pool', 'use the further members that a pooled volume names, without asking')
    .option('--owner-password-file <file>', "read a pool's owner password from a file")
    .option('--accept-rollback', 'go on although the store is older than this machine last saw it')
    .addOption(
      new Option(
        '--format <format>',
        'the kind of volume to make, or to open where a store has both',
      ).choices(['native', 'classic']),
    )
    .hook('preAction', (_program, command) => {
      for (const [key, value] of Object.entries(program.opts())) command.setOptionValue(key, value);
    });
}

/** Adds a command, or a group of subcommands, to `parent`. */
export function defineCommand(parent: Command, name: string, { summary, details, examples }: Help): Command {
  const sentence = `${summary[0].toUpperCase()}${summary.slice(1)}.`;
  const command = parent
    .command(name)
    .summary(summary)
    .description(details ? `${sentence} ${details}` : sentence);
  // The program takes a lone -q, but only the command can take apart a group such as -rq.
  command.addOption(new Option('-q, --quiet').hideHelp());
  if (examples)
    command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`);
  return command;
}

/** A command whose first argument is a STORE. */
export function storeCommand(parent: Command, name: string, help: Help): Command {
  return defineCommand(parent, name, help).argument('<store>', 'a folder, an address or a saved name');
}

export function atOption(): Option {
  return new Option(
    '--at <when>',
    'read a snapshot by its name, or the state at a time (2024-06-30T18:00, 3d)',
  );
}

export function limitUploadOption(): Option {
  return new Option(
    '--limit-upload <rate>',
    'upload at most this many bytes a second, such as 500K or 2M',
  ).argParser((text) => {
    const rate = parseSize(text.replace(/\/s$/, ''));
    if (rate < 1024)
      throw new FfsError('usage', '--limit-upload takes bytes a second, 1K or more, such as 500K.');
    return rate;
  });
}

/** Parses an argument that is a path in a volume, before any password is asked for. */
export function volumePath(text: string): string {
  try {
    return `/${splitPath(text).join('/')}`;
  } catch (cause) {
    throw new FfsError('usage', cause instanceof Error ? cause.message : String(cause), {
      path: text,
      cause,
    });
  }
}

/** The same, for a `<path...>` argument. */
export function volumePaths(text: string, earlier: string[] = []): string[] {
  return [...earlier, volumePath(text)];
}

/** Parses an option that may be given several times. */
export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
