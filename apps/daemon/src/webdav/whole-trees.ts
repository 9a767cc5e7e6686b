// Nephele moves, copies and deletes name by name. A volume does it in one step, links and all.

import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { hasCode, isWithin, joinPath, type Stat, type Volume } from '@ffs/core';
import type { Request } from 'express';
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
  if (target.stat && !mayReplace(step)) throw new PreconditionFailedError('The destination exists.');
  await requireUnlocked(request, response, { ...step, resource: target });
  await make(source, target);
  await disk.volume.sync();
  disk.onWritten(target.path);
  response.status(target.stat ? 204 : 201).end();
  return false;
}

const mayReplace = ({ overwrite }: Transfer) => overwrite?.toUpperCase() !== 'F';

async function replace(volume: Volume, from: string, to: string, overwrite: boolean): Promise<void> {
  await volume.rename(from, to, { overwrite }).catch(async (error) => {
    if (!overwrite || !hasCode(error, 'ENOTEMPTY', 'EISDIR', 'ENOTDIR')) throw error;
    await volume.remove(to, { recursive: true });
    await volume.rename(from, to);
  });
}

async function copy(volume: Volume, from: string, stat: Stat, to: string, deep: boolean): Promise<void> {
  const { mode, uid, gid, mtime, atime, size, media } = stat;
  const attributes = { mode, uid, gid, mtime, atime };
  if (stat.kind === 'directory') {
    await volume.mkdir(to, attributes);
    for await (const entry of deep ? volume.list(from) : [])
      await copy(volume, joinPath(from, entry.name), entry, joinPath(to, entry.name), deep);
  } else if (stat.target !== undefined) await volume.symlink(to, stat.target, attributes);
  else if (stat.special) await volume.makeSpecial?.(to, stat.special, attributes);
  else {
    const thumbnail = stat.hasThumbnail ? await volume.thumbnail(from) : undefined;
    await volume.writeFile(to, volume.read(from), { ...attributes, sizeHint: size, thumbnail, media });
  }
  for (const [name, value] of stat.hasExtendedAttributes ? await volume.extendedAttributes(from) : [])
    await volume.setExtendedAttribute(to, name, value);
}

export const wholeTrees: Plugin = {
  async beforeDelete(request, response, step) {
    const { disk, path } = step.resource as VolumeResource;
    await requireUnlocked(request, response, step);
    await disk.volume.remove(path, { recursive: true });
    disk.locks.dropWithin(path);
    await disk.volume.sync();
    response.status(204).end();
    return false;
  },

  beforeMove: (request, response, step) =>
    transfer(request, response, step, async ({ disk, path }, target) => {
      await requireUnlocked(request, response, step);
      await replace(disk.volume, path, target.path, mayReplace(step));
      disk.locks.dropWithin(path);
    }),

  beforeCopy: (request, response, step) =>
    transfer(request, response, step, async ({ disk: { volume }, path, stat }, target) => {
      // A copy that fails leaves the destination as it was.
      const draft = joinPath(posix.dirname(target.path), `.ffs-copy-${randomBytes(8).toString('hex')}`);
      try {
        await copy(volume, path, stat as Stat, draft, step.depth !== '0');
        await replace(volume, draft, target.path, mayReplace(step));
      } catch (error) {
        await volume.remove(draft, { recursive: true }).catch(() => undefined);
        throw error;
      }
    }),
};
