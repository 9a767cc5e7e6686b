import { Command, CommanderError } from 'commander';
import manifest from '../../../../package.json' with { type: 'json' };
import { COMMANDS } from '../commands/index.ts';
import { addCommonOptions, passOptionsUp, usageError } from './command.ts';
import { EXIT, raiseExitStatus } from './exit.ts';
import { Output } from './output.ts';
import { takePasswordsFromEnvironment, withLikelyCause } from './password.ts';
import { watchRepeatedOptions } from './repeated-options.ts';
import { standardError, standardOutput } from './streams.ts';

const CLOSING_HELP = `
A store is a folder, flickr: (your account), flickr:USER, s3://bucket/prefix,
rclone:remote:path, a published https:// address, a share link or a saved name.
Paths in a volume start with /.

To begin:
  ffs init ./vault
  ffs put ./vault ~/Documents /documents
  ffs ls ./vault /documents

Run "ffs COMMAND --help" for a command's options and examples.`;

function emptyProgram(): Command {
  const program = new Command('ffs')
    .description('An encrypted filesystem whose only storage is PNG images.')
    .exitOverride()
    .enablePositionalOptions()
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text, write) => write(usageError(text)) })
    .showHelpAfterError('Add --help to see the options and examples.')
    .addHelpText('after', CLOSING_HELP);
  addCommonOptions(program);
  return program
    .version(manifest.version, '-V, --version', 'show the version')
    .helpOption('-h, --help', 'show help');
}

/** The command tree: only the command `wanted` if there is one of that name, otherwise all. */
export async function loadProgram(wanted = ''): Promise<Command> {
  const program = emptyProgram();
  const known = Object.values(COMMANDS).some((group) => Object.hasOwn(group, wanted));
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const [name, load] of Object.entries(group)) {
      if (!known || name === wanted) (await load()).register(program, loadProgram);
    }
  }
  watchRepeatedOptions(program);
  passOptionsUp(program);
  return program.helpCommand('help [command]', 'show the help of a command');
}

export async function run(args: string[]): Promise<void> {
  const out = new Output({});
  standardOutput.watch((error) => out.fail(error));
  standardError.watch();
  takePasswordsFromEnvironment();
  try {
    const program = await loadProgram(emptyProgram().passThroughOptions().parseOptions(args).operands[0]);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) raiseExitStatus(error.exitCode === 0 ? 0 : EXIT.usage);
    else out.fail(withLikelyCause(error));
    if (process.env.FFS_DEBUG) console.error(error);
  } finally {
    out.endProgress();
  }
}
