import type { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { Output } from '../src/frame/output.ts';
import { loadProgram } from '../src/frame/program.ts';

afterEach(() => void vi.restoreAllMocks());

async function warningsFor(names: string[], args: string[]): Promise<string[]> {
  const warn = vi.spyOn(Output.prototype, 'warn').mockImplementation(() => {});
  const child = (parent: Command, name: string) =>
    parent.commands.find((one) => one.name() === name) as Command;
  names.reduce(child, await loadProgram(names[0] ?? 'ls')).parseOptions(args);
  return warn.mock.calls.map(([message]) => message.split(' ')[0]);
}

test.each([
  [['config'], '--keep-days 90 --keep-days 7 --keep-days 3', ['--keep-days']],
  [['restore'], '--at a --to /a --at=b --to /b', ['--at', '--to']],
  [['put'], '-m a --message b', ['--message']],
  [['pool', 'add'], '--name a --name b --quota 1G --quota 2G', ['--name']],
  [[], '--password-file a --password-file b', ['--password-file']],
  [['get'], '--at a --at a --include a --include b -v -v', []],
])('no value of %j %s is dropped in silence', async (names, line, warned) => {
  expect(await warningsFor(names, line.split(' '))).toEqual(warned);
});

test('a second command to store is refused', async () => {
  await expect(warningsFor(['put'], ['--from-command', 'a', '--from-command', 'b'])).rejects.toMatchObject({
    code: 'usage',
  });
});

/** The options that the command at `names` receives, beyond the defaults. */
async function optionsFor(names: string[], line: string): Promise<object> {
  const program = await loadProgram(names[0]);
  const command = names.reduce(
    (parent, name) => parent.commands.find((one) => one.name() === name) ?? parent,
    program,
  );
  const given = () =>
    Object.entries(command.opts()).filter(([key, value]) => value !== true || !/trace|thumbnails/.test(key));
  command.action(() => {});
  await program.parseAsync(line.split(' '), { from: 'user' });
  return Object.fromEntries(given());
}

test.each([
  ['-m --json -n', { message: '--json', dryRun: true }],
  ['-vm -V -n', { verbose: true, message: '-V', dryRun: true }],
  ['--exclude -q --exclude -- --json', { exclude: ['-q', '--'], json: true }],
  ['--password-file -m -nq', { passwordFile: '-m', dryRun: true, quiet: true }],
])('in put %s, a value that looks like an option stays a value', async (line, options) => {
  expect(await optionsFor(['put'], `put s a /a ${line}`)).toEqual(options);
});

test.each([
  ['snapshot list', '--no-trace --format=native snapshot list s'],
  ['snapshot list', 'snapshot --no-trace --format native list s'],
  ['snapshot list', 'snapshot list --no-trace s --format native'],
  ['passwd change', 'passwd --no-trace s --format native'],
])('the options of every command reach %s from anywhere: %s', async (names, line) => {
  expect(await optionsFor(names.split(' '), line)).toEqual({ trace: false, format: 'native' });
});
