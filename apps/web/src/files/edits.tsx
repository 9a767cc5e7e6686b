import { FfsError, joinPath } from '@ffs/core';
import { formatCount } from '../format.ts';
import { nameOf, parentOf, splitExtension } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import type { Entry } from '../worker/types.ts';
import { askAboutClash } from './clashes.tsx';

export function describe(entries: Pick<Entry, 'name'>[]): string {
  return entries.length === 1 ? `“${entries[0].name}”` : formatCount(entries.length, 'item');
}

function selectStem(input: HTMLInputElement | null): void {
  input?.setSelectionRange(0, splitExtension(input.value)[0].length);
}

interface NameDialogProps {
  title: string;
  verb: string;
  initial?: string;
  onName(name: string, signal: AbortSignal): Promise<unknown>;
  onClose(): void;
}

export function NameDialog({ initial = '', onName, ...dialog }: NameDialogProps) {
  async function submit(form: FormData, signal: AbortSignal) {
    const name = form.get('name') as string;
    if (name.includes('/') || name === '.' || name === '..' || name.trim() === '') {
      throw new FfsError('usage', 'A name cannot be blank, “.” or “..”, and cannot hold “/”.');
    }
    if (name !== initial) await onName(name, signal);
  }
  return (
    <FormDialog {...dialog} onSubmit={submit}>
      <Field label="Name" name="name" required data-first defaultValue={initial} ref={selectStem} />
    </FormDialog>
  );
}

export function newFolder(workspace: Workspace, parent: string): void {
  const make = (name: string) =>
    workspace.steps.edit(`Make “${name}”`, { kind: 'mkdir', path: joinPath(parent, name) });
  workspace.show((close) => <NameDialog title="New folder" verb="Create" onName={make} onClose={close} />);
}

export function rename(workspace: Workspace, { name: old, path }: Pick<Entry, 'name' | 'path'>): void {
  const onName = (name: string) =>
    workspace.steps.edit(`Rename “${old}” to “${name}”`, {
      kind: 'move',
      moves: [{ from: path, to: joinPath(parentOf(path), name) }],
    });
  workspace.show((close) => (
    <NameDialog title="Rename" verb="Rename" initial={old} onName={onName} onClose={close} />
  ));
}

/** Asks first if a name is taken. */
export async function move(workspace: Workspace, entries: Entry[], folder: string): Promise<void> {
  const moving = entries.filter(({ path }) => parentOf(path) !== folder);
  const taken = await workspace.api.taken(folder, [...new Set(moving.map(({ name }) => name))]);
  const hint = 'A folder is replaced whole.';
  const onClash = taken.length > 0 ? await askAboutClash(workspace, taken, hint) : 'keep-both';
  if (!onClash) return;
  const moves = moving.map(({ path, name }) => ({ from: path, to: joinPath(folder, name) }));
  const label = `Move ${describe(moving)} to ${nameOf(folder) || 'Files'}` as const;
  await workspace.steps.edit(label, { kind: 'move', moves, onClash });
}

/** With history it deletes at once and offers to undo; without, it asks first. */
export function remove(workspace: Workspace, entries: Pick<Entry, 'name' | 'path'>[]): void {
  const { steps, session } = workspace;
  const run = () =>
    steps.edit(`Delete ${describe(entries)}`, { kind: 'remove', paths: entries.map(({ path }) => path) });
  if (session.facts.has.history) return void run().catch(workspace.report);
  workspace.show((close) => (
    <FormDialog title="Delete for good?" verb="Delete" danger onSubmit={run} onClose={close}>
      <p>
        This volume keeps no history, so <Name>{describe(entries)}</Name> cannot be brought back.
      </p>
    </FormDialog>
  ));
}

/** Makes each path what it was at `moment`. */
export function restore(workspace: Workspace, moment: string, entries: Pick<Entry, 'name' | 'path'>[]): void {
  const whole = entries[0].path === '/';
  const items = entries.map(({ path }) => ({ path }));
  const run = () =>
    workspace.steps.edit(`Restore ${whole ? 'the whole volume' : describe(entries)}`, {
      kind: 'restore',
      moment,
      items,
    });
  workspace.show((close) => (
    <FormDialog title="Restore?" verb="Restore" onSubmit={run} onClose={close}>
      <p>
        <Name>{whole ? 'The whole volume' : describe(entries)}</Name> will be as it was then. What is there
        now stays in the history.
      </p>
    </FormDialog>
  ));
}
