import type { EventEmitter } from 'node:events';
import { FfsError, splitPath } from '@ffs/core';
import { type Command, Option } from 'commander';
import { printable, quote, unquote } from './quote.ts';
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
  /** Bytes of ciphertext to keep on the disk. Only on `mount` and `webdav`. */
  cache?: number;
}

interface Help {
  /** One short line, in lower case and with no full stop. */
  summary: string;
  /** Whole sentences, for the command's own help. */
  details?: string;
  examples?: string[];
  /** For the subcommand that runs when its group is given none. */
  isDefault?: boolean;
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

/** Each command reads the program's options itself, since only it knows which words are values of its own. */
export function passOptionsUp(program: Command, parent = program): void {
  // Commander's types have `on`, but lack `emit`.
  const emitter = program as Command & EventEmitter;
  for (const command of parent.commands) {
    for (const option of program.options) {
      const event = `option:${option.name()}`;
      command.addOption(new Option(option.flags).hideHelp()).on(event, (text) => emitter.emit(event, text));
    }
    passOptionsUp(program, command);
  }
}

/** Adds a command, or a group of subcommands, to `parent`. */
export function defineCommand(parent: Command, name: string, help: Help): Command {
  const { summary, details, examples, isDefault } = help;
  const sentence = `${summary[0].toUpperCase()}${summary.slice(1)}.`;
  const command = parent
    .command(name, { isDefault })
    .summary(isDefault ? `${summary} (the default)` : summary)
    .description(details ? `${sentence} ${details}` : sentence);
  if (examples)
    command.addHelpText('after', `\nExamples:\n${examples.map((line) => `  ${line}`).join('\n')}`);
  if (isDefault) refuseMistypedSiblings(command, parent);
  return command.configureOutput({
    outputError: (text, write) =>
      write(`${usageError(text)}Usage: ${command.createHelp().commandUsage(command)}\n`),
  });
}

/** One of the parser's messages, in the form of all others. */
export function usageError(text: string): string {
  return printable(text.replace(/^error:/, 'ffs:'));
}

/** A mistyped subcommand would otherwise pass for the first argument of the default one. */
function refuseMistypedSiblings(command: Command, group: Command): void {
  command.allowExcessArguments().hook('preAction', ({ args, registeredArguments }) => {
    if (args.length <= registeredArguments.length) return;
    const names = group.commands.map((sibling) => sibling.name()).join(', ');
    throw new FfsError('usage', `Too many arguments. The commands of "ffs ${group.name()}" are: ${names}.`);
  });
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

export const REWRITTEN_BY_SHELL =
  'If Git Bash or MSYS2 has put the drive there, set MSYS_NO_PATHCONV=1 or MSYS2_ARG_CONV_EXCL="*".';

/** Parses an argument that is a path in a volume, before any password is asked for. */
export function volumePath(text: string): string {
  try {
    return `/${splitPath(unquote(text)).join('/')}`;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const message = /^[A-Z]:\//.test(text) ? `${reason}. ${REWRITTEN_BY_SHELL}` : reason;
    throw new FfsError('usage', message, { path: text, cause });
  }
}

/** The same, for a `<path...>` argument. */
export function volumePaths(text: string, earlier: string[] = []): string[] {
  return [...earlier, volumePath(text)];
}

/** A parser for the value of `flag`. */
export function wholeNumber(flag: string, least: number, most?: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= (most ?? Number.POSITIVE_INFINITY)) return value;
    const range = most === undefined ? `from ${least}` : `from ${least} to ${most}`;
    throw new FfsError('usage', `${flag} takes a whole number ${range}, not ${quote(text)}.`);
  };
}

/** Parses an option that may be given several times. */
export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}
