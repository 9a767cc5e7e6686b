import { type Entry, walk } from '@ffs/client';
import { type PastState, refusal } from '@ffs/core';
import { type Command, Option } from 'commander';
import { atOption, type CommonOptions, storeCommand, volumePath } from '../frame/command.ts';
import { pathMatcher } from '../frame/pattern.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session, withVolume } from '../frame/session.ts';
import { formatSize } from '../frame/units.ts';
import { formatExactTime } from '../history/moment.ts';

interface FindOptions extends CommonOptions {
  history?: boolean;
  ignoreCase?: boolean;
}

/** `state` is absent for what is in the present. */
type Found = Entry & { state?: PastState };

export function register(program: Command): void {
  storeCommand(program, 'find', {
    summary: 'find files by name, in the present or in history',
    details:
      'A pattern takes *, ?, [a-z] and **. It must match a whole name, or with slashes the end of a path. ' +
      'With --history, each earlier content of a file is listed with the last state that had it: give that to --at.',
    examples: ["ffs find vault '*.pdf' /documents", "ffs find vault -i '*invoice*' --history"],
  })
    .argument('<pattern>', 'a name or pattern, in quotes')
    .argument('[path]', 'the folder to search', volumePath, '/')
    .addOption(new Option('--history', 'also search every version and snapshot').conflicts('at'))
    .option('-i, --ignore-case', 'take upper and lower case as the same')
    .addOption(atOption())
    .action(find);
}

function find(address: string, pattern: string, top: string, options: FindOptions): Promise<void> {
  const matches = pathMatcher(pattern, options);
  return withVolume(address, options, { readOnly: true }, async (session) => {
    const { out } = session;
    const everything = await candidates(session, top, options);
    let count = 0;
    async function* matching() {
      for await (const found of everything) {
        if (found.path === '/' || !matches(found.path)) continue;
        count++;
        yield found;
      }
    }
    await out.list(matching(), toJson, options.history ? toHistoryLine : ({ path }) => quote(path));
    if (count > 0 || out.json) return;
    const hints = [
      !pattern.includes('*') && 'A part of a name needs * around it.',
      !options.history && '--history also searches the past.',
    ];
    out.note(['Nothing matches.', ...hints].filter(Boolean).join(' '));
  });
}

async function candidates({ volume, files, out }: Session, top: string, options: FindOptions) {
  const history = options.history ? featureOf(volume, 'history') : undefined;
  const stat = await files.stat(top);
  if (!stat && !(await history?.log(top))?.length)
    throw refusal('ENOENT', top, `no such file or folder in the volume${history ? ' or its history' : ''}`);
  const onDamage = (error: unknown) => out.fail(error);
  return (async function* (): AsyncGenerator<Found> {
    if (stat) yield { path: top, stat };
    if (stat?.kind === 'directory') yield* walk(files, top, onDamage);
    if (history) yield* history.superseded(top, onDamage);
  })();
}

function toJson({ path, stat: { kind, size, mtime }, state }: Found) {
  return { path, kind, size, mtime: new Date(mtime), at: state?.name };
}

function toHistoryLine({ path, stat, state }: Found): string {
  const when = !state
    ? 'present'
    : state.kind === 'snapshot'
      ? quote(state.name)
      : formatExactTime(state.time);
  const size = stat.kind === 'directory' ? 'folder' : formatSize(stat.size);
  return `${when.padEnd(23)}  ${size.padStart(9)}  ${quote(path)}`;
}
