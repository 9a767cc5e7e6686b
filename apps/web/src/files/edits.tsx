import { FfsError, joinPath } from '@ffs/core';
import { formatCount } from '../format.ts';
import { nameOf, parentOf, splitExtension } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import type { Entry } from '../worker/types.ts';
import { askAboutClash } from './clashes.tsx';
import { mindingLinks } from './shared-moves.tsx';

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

/** A taken name makes `change` fail, so no link is asked about, or revoked, for it. */
async function naming(
  workspace: Workspace,
  move: { from?: string; to: string },
  change: () => Promise<void>,
) {
  const taken = await workspace.api.taken(parentOf(move.to), [nameOf(move.to)]);
  return taken.length > 0 ? change() : mindingLinks(workspace, [move], change);
}

export function newFolder(workspace: Workspace, parent: string): void {
  function make(name: string, signal: AbortSignal) {
    const path = joinPath(parent, name);
    return naming(workspace, { to: path }, () =>
      workspace.steps.edit(`Make “${name}”`, { kind: 'mkdir', path }, signal),
    );
  }
  workspace.show((close) => <NameDialog title="New folder" verb="Create" onName={make} onClose={close} />);
}

export function rename(workspace: Workspace, { name: old, path }: Pick<Entry, 'name' | 'path'>): void {
  function onName(name: string, signal: AbortSignal) {
    const move = { from: path, to: joinPath(parentOf(path), name) };
    return naming(workspace, move, () =>
      workspace.steps.edit(`Rename “${old}” to “${name}”`, { kind: 'move', moves: [move] }, signal),
    );
  }
  workspace.show((close) => (
    <NameDialog title="Rename" verb="Rename" initial={old} onName={onName} onClose={close} />
  ));
}

/** Asks first if a name is taken. */
export async function move(
  workspace: Workspace,
  entries: Entry[],
  folder: string,
  signal?: AbortSignal,
): Promise<void> {
  const moving = entries.filter(({ path }) => parentOf(path) !== folder);
  const taken = await workspace.api.taken(folder, [...new Set(moving.map(({ name }) => name))]);
  const shown = await workspace.api.stamps(taken.map((name) => joinPath(folder, name)));
  if (signal?.aborted) return;
  const hint = 'A folder is replaced whole.';
  const onClash = taken.length > 0 ? await askAboutClash(workspace, taken, hint) : 'keep-both';
  if (!onClash) return;
  const moves = moving.map(({ path, name }) => ({ from: path, to: joinPath(folder, name) }));
  const label = `Move ${describe(moving)} to ${nameOf(folder) || 'Files'}` as const;
  const isClear = ({ to }: { to: string }) => onClash === 'replace' || !taken.includes(nameOf(to));
  // What is kept beside its namesake leaves its place, but takes no other.
  const felt = moves.flatMap((move) =>
    isClear(move) ? move : onClash === 'skip' ? [] : { from: move.from },
  );
  await mindingLinks(workspace, felt, () =>
    workspace.steps.edit(label, { kind: 'move', moves, onClash, taken, shown }, signal),
  );
}

/** With history it deletes at once and offers to undo; without, it asks first. */
export function remove(workspace: Workspace, entries: Pick<Entry, 'name' | 'path'>[]): void {
  const { api, steps, session } = workspace;
  const paths = entries.map(({ path }) => path);
  const run = (shown?: string[]) =>
    steps.edit(`Delete ${describe(entries)}`, { kind: 'remove', paths, shown });
  if (session.facts.has.history) return void run().catch(workspace.report);
  const shown = api.stamps(paths);
  // The dialog shows a failure once it is confirmed.
  shown.catch(() => {});
  workspace.show((close) => (
    <FormDialog
      title="Delete for good?"
      verb="Delete"
      danger
      onSubmit={() => shown.then(run)}
      onClose={close}
    >
      <p>
        This volume keeps no history, so <Name>{describe(entries)}</Name> cannot be brought back.
      </p>
    </FormDialog>
  ));
}
