import { FfsError, joinPath } from '@ffs/core';
import { formatCount } from '../format.ts';
import { nameOf, parentOf, splitExtension } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import type { Entry } from '../worker/types.ts';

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
  onName(name: string): Promise<unknown>;
  onClose(): void;
}

export function NameDialog({ initial = '', onName, ...dialog }: NameDialogProps) {
  async function submit(form: FormData) {
    const name = form.get('name') as string;
    if (name.includes('/') || name === '.' || name === '..' || name.trim() === '') {
      throw new FfsError('usage', 'A name cannot be blank, “.” or “..”, and cannot hold “/”.');
    }
    if (name !== initial) await onName(name);
  }
  return (
    <FormDialog {...dialog} onSubmit={submit}>
      <Field label="Name" name="name" required data-first defaultValue={initial} ref={selectStem} />
    </FormDialog>
  );
}

export function newFolder(workspace: Workspace, parent: string): void {
  const make = (name: string) =>
    workspace.edit(`Made “${name}”`, () => workspace.api.mkdir(joinPath(parent, name)));
  workspace.show((close) => <NameDialog title="New folder" verb="Create" onName={make} onClose={close} />);
}

export function rename(workspace: Workspace, { name: old, path }: Pick<Entry, 'name' | 'path'>): void {
  const onName = (name: string) =>
    workspace.edit(`Renamed “${old}” to “${name}”`, () =>
      workspace.api.move(path, joinPath(parentOf(path), name)),
    );
  workspace.show((close) => (
    <NameDialog title="Rename" verb="Rename" initial={old} onName={onName} onClose={close} />
  ));
}

export async function move(workspace: Workspace, entries: Entry[], folder: string): Promise<void> {
  const moves = entries
    .map(({ path, name }) => [path, joinPath(folder, name)])
    .filter(([from, to]) => from !== to);
  const apply = (message: string, pairs: string[][]) =>
    workspace.edit(message, async () => {
      for (const [from, to] of pairs) await workspace.api.move(from, to);
    });
  const text = `Moved ${describe(entries)} to ${nameOf(folder) || 'Files'}`;
  await apply(text, moves);
  const back = moves.map(([from, to]) => [to, from]);
  workspace.toast.set({
    text,
    undo: () => apply(`Moved ${describe(entries)} back`, back).catch(workspace.report),
  });
}

/** With history it deletes at once and offers to undo; without, it asks first. */
export function remove(workspace: Workspace, entries: Pick<Entry, 'name' | 'path'>[]): void {
  const { api, toast, session } = workspace;
  const paths = entries.map(({ path }) => path);
  const text = `Deleted ${describe(entries)}`;
  const undo = (version: string) =>
    workspace
      .edit(`Restored ${describe(entries)}`, () => api.undelete(version, paths))
      .then(() => toast.set({ text: `Restored ${describe(entries)}` }), workspace.report);
  const run = async () => {
    const version = await workspace.edit(text, () => api.remove(paths));
    toast.set({ text, undo: version === undefined ? undefined : () => undo(version) });
  };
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
  const text = `Restored ${whole ? 'the whole volume' : describe(entries)}`;
  const run = async () => {
    await workspace.edit(text, async () => {
      await workspace.api.keepPresent();
      for (const { path } of entries) await workspace.api.restore(moment, path);
    });
    workspace.toast.set({ text });
  };
  workspace.show((close) => (
    <FormDialog title="Restore?" verb="Restore" onSubmit={run} onClose={close}>
      <p>
        <Name>{whole ? 'The whole volume' : describe(entries)}</Name> will be as it was then. What is there
        now stays in the history.
      </p>
    </FormDialog>
  ));
}
