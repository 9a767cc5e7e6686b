import type { Workspace } from '../shell/workspace.ts';

/** After a password or a link has gone: says if the host may still have its images, until that is dismissed. */
export async function tellOfKeptImages({ api, toast }: Workspace, done: string): Promise<void> {
  const kept = await api.keepsDeleted();
  if (kept) toast.set({ text: `${done} ${kept}`, failed: true });
}
