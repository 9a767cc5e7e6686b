// The volume keeps a record of each removed password, since a copy of the store can bring its slots back.
import { inParallel } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { type NamedRoot, ROOT_PREFIXES } from '../commits/named-roots.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { ignoring } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { mayHaveJustGone } from '../images/lag.ts';
import { slotsByPassword } from './slots.ts';

/**
 * By the password's id. Each record's message is the id of the password that took its place, if one did. A change
 * whose new password has been lost, as in a rollback, does not count: its owner would be locked out.
 */
export async function removedPasswords({
  roots,
  environment,
}: StateReader): Promise<Map<string, NamedRoot[]>> {
  const { removedPassword } = ROOT_PREFIXES;
  const stored = await roots.withPrefix(removedPassword);
  const records = new Map(
    [...stored].map(([key, versions]) => [key.slice(removedPassword.length), versions]),
  );
  const slots = slotsByPassword(environment);
  const counts = (id: string, earlier: string[]): boolean =>
    !earlier.includes(id) &&
    (records.get(id) ?? []).some(
      ({ message: successor }) => !successor || slots.has(successor) || counts(successor, [...earlier, id]),
    );
  return new Map([...records].filter(([id]) => counts(id, [])));
}

/** If the commit fails, the records stay for the next one. */
export function recordRemoval(engine: Engine, ids: string[], successor = ''): Promise<void> {
  return engine.change('remove a password', async (draft) => {
    const { roots, dot, catalog, environment } = draft;
    // The first release expects a folder in every named root that is not a share.
    const root = [newEntry(environment.platform, 'directory', dot, {})];
    const record = { dot, time: Math.floor(catalog.now()), message: successor, root };
    const known = await removedPasswords(draft);
    for (const id of ids) if (!known.has(id)) roots.set(ROOT_PREFIXES.removedPassword + id, [record]);
  });
}

/** Those of format 1 go first, since only the others remind a later writer that lists the index alone. */
export function deleteSlots(environment: Environment, ids: string[]): Promise<void> {
  const { catalog } = environment;
  return catalog.withAllListed(async () => {
    const byPassword = slotsByPassword(environment);
    const slots = ids.flatMap((id) => byPassword.get(id) ?? []);
    for (const format of [1, 2]) {
      const due = slots.filter((slot) => slot.format === format);
      await inParallel(due, 4, ({ image }) => catalog.delete(image));
    }
  });
}

/** Deletes the slots of removed passwords, unless no other password would be left. */
export async function deleteRemovedSlots(engine: StateReader): Promise<void> {
  const { environment, catalog } = engine;
  const slots = slotsByPassword(environment);
  if (slots.size < 2) return;
  const removed = await removedPasswords(engine);
  if (catalog.isRecalled && [...slots.keys()].some((id) => removed.has(id)))
    return catalog.withAllListed(() => deleteRemovedSlots(engine));
  if ([...slots.keys()].every((id) => removed.has(id))) return;
  for (const [id, images] of slots) {
    const [record] = removed.get(id) ?? [];
    if (!record) continue;
    await deleteSlots(environment, [id]);
    if (!mayHaveJustGone(catalog, images, record.time))
      environment.warn(`The removed password ${id} had key images in the store. They are now deleted.`);
  }
}

/** For after a job that stores slots and a refresh: another device may have removed their password meanwhile. */
export async function withdrawRemovedSlots(engine: Engine): Promise<void> {
  if (!engine.isHalted && !engine.view.behind) await deleteRemovedSlots(engine).catch(ignoring('damaged'));
}
