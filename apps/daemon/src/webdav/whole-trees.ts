// Nephele moves, copies and deletes name by name. A volume does it in one step, links and all.

import { posix } from 'node:path';
import { hasCode, isWithin, type Stat } from '@ffs/core';
import type { Request } from 'express';
import {
  beside,
  copy,
  keepUnseenEdit,
  makeDurable,
  requireAllShown,
  requireNoUnseenEdit,
  saveMade,
  versionsIn,
} from './changes.ts';
import { etagOf } from './etag.ts';
import {
  type AuthResponse,
  ForbiddenError,
  LockedError,
  type Method,
  type Plugin,
  PreconditionFailedError,
  type Resource,
  ResourceTreeNotCompleteError,
} from './library.ts';
import type { VolumeResource } from './resource.ts';

interface Step {
  method: Method;
  resource: Resource;
}

interface Transfer extends Step {
  destination: Resource;
  overwrite: string | undefined;
}

/** What Nephele gives for a resource with no lock in the way. */
const MAY_CHANGE = 2;

async function requireUnlocked(request: Request, response: AuthResponse, { method, resource }: Step) {
  const { disk, path } = resource as VolumeResource;
  const tokens = method.getRequestLockTockens(request);
  const below = disk.locks.within(path).filter((lock) => !disk.locks.on(path).includes(lock));
  const permission = await method.getLockPermission(request, response, resource, response.locals.user);
  if (permission !== MAY_CHANGE || below.some(({ token }) => !tokens.includes(token)))
    throw new LockedError('Another program has locked it, or something in it.');
}

/** Has `make` put the source at the destination's path, once that may be replaced. */
async function transfer(
  request: Request,
  response: AuthResponse,
  step: Transfer,
  make: (source: VolumeResource, target: VolumeResource) => Promise<void>,
): Promise<false> {
  const [source, target] = [step.resource, step.destination] as VolumeResource[];
  const { disk } = target;
  if (isWithin(source.path, target.path) || isWithin(target.path, source.path))
    throw new ForbiddenError('The source and the destination overlap.');
  if ((await target.adapter.statOf(posix.dirname(target.path)))?.kind !== 'directory')
    throw new ResourceTreeNotCompleteError("The destination's folder is missing.");
  target.requireServed();
  if (target.stat && step.overwrite?.toUpperCase() === 'F')
    throw new PreconditionFailedError('The destination exists.');
  await requireUnlocked(request, response, { ...step, resource: target });
  // What the client brings into a locked folder is no edit from elsewhere.
  const left = request.method === 'MOVE' ? disk.locks.over(source.path) : [];
  const entered = disk.locks.over(target.path).filter((lock) => !left.includes(lock));
  await disk.locks.watchDuring(target.path, () => make(source, target));
  if (entered.length > 0 && source.stat?.kind === 'directory')
    disk.locks.seeAll(entered, await versionsIn(disk.volume, target.path));
  await saveMade(disk, target.path);
  disk.onWritten(target.path);
  response.status(target.stat ? 204 : 201).end();
  return false;
}

/** The last step before a file or folder is destroyed. */
function spareUnseen({ disk, path, stat }: VolumeResource): Promise<void> {
  return (stat?.kind === 'directory' ? requireAllShown : keepUnseenEdit)(disk, path);
}

/** Replaces only what was at `target` when the request began, and leaves that if it fails. */
async function replace(from: string, target: VolumeResource): Promise<void> {
  const { disk, path } = target;
  const { volume } = disk;
  await spareUnseen(target);
  const [moving, there] = [await volume.stat(from), await volume.stat(path)];
  if (there && etagOf(there) !== (await target.getEtag()))
    throw new PreconditionFailedError('The destination has changed meanwhile.');
  await volume.rename(from, path, { overwrite: !!there }).catch(async (error) => {
    if (!there || !hasCode(error, 'ENOTEMPTY', 'EISDIR', 'ENOTDIR')) throw error;
    const old = beside(path, 'old');
    await volume.rename(path, old);
    await volume.rename(from, path, { overwrite: false }).catch(async (failure) => {
      await volume.rename(old, path, { overwrite: false });
      throw failure;
    });
    await volume.remove(old, { recursive: true });
  });
  // An upload that has outlasted its lock does not build on this.
  if (moving) disk.locks.seeAll(disk.locks.over(path), [etagOf(moving)]);
}

export const wholeTrees: Plugin = {
  async beforeDelete(request, response, step) {
    const { disk, path } = step.resource as VolumeResource;
    await requireUnlocked(request, response, step);
    await spareUnseen(step.resource as VolumeResource);
    await disk.volume.remove(path, { recursive: true });
    disk.locks.dropWithin(path);
    await makeDurable(disk);
    response.status(204).end();
    return false;
  },

  beforeMove: (request, response, step) =>
    transfer(request, response, step, async ({ disk, path, stat }, target) => {
      await requireUnlocked(request, response, step);
      // Many programs save by moving the old file or folder away, to delete it later.
      await (stat?.kind === 'directory' ? requireNoUnseenEdit : keepUnseenEdit)(disk, path);
      await replace(path, target);
      disk.locks.dropWithin(path);
    }),

  beforeCopy: (request, response, step) =>
    transfer(request, response, step, async ({ disk: { volume }, path, stat }, target) => {
      // A copy that fails leaves the destination as it was.
      const draft = beside(target.path, 'copy');
      try {
        await copy(volume, path, stat as Stat, draft, step.depth !== '0');
        await requireUnlocked(request, response, { ...step, resource: target });
        await replace(draft, target);
      } catch (error) {
        await volume.remove(draft, { recursive: true }).catch(() => undefined);
        throw error;
      }
    }),
};
