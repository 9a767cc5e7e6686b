import { randomBytes } from 'node:crypto';
import { addFacts, hasPictureName, missingFacts, storedPicture, within } from '@ffs/client';
import { FfsError, type Files, hasCode, type Store, type Volume } from '@ffs/core';
import express from 'express';
import { listenOnLoopback, requireOwnOrigin } from '../http/loopback.ts';
import type { Mount, MountOptions } from '../mount/mount.ts';
import { spaceGauge } from '../mount/space.ts';
import type { Disk } from './disk.ts';
import { refuseCleanUp } from './failed-uploads.ts';
import { replyWithFailure } from './failures.ts';
import { ServiceUnavailableError } from './library.ts';
import { Locks } from './locks.ts';
import { requirePassword, USER } from './password.ts';
import { answer } from './protocol.ts';

/** A request that was cut may be waiting for a store that is away. */
const LAST_REQUESTS_PATIENCE_MS = 5000;

/** A stored page that a browser opens here must not act with the password. */
const HEADERS = {
  'Content-Security-Policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

type Served = Pick<
  MountOptions,
  'volume' | 'store' | 'files' | 'writable' | 'subdir' | 'readPicture' | 'onError'
>;

export interface WebdavServer {
  url: string;
  user: string;
  password: string;
  /** Until this is called, the server answers that it is not ready. */
  show(served: Served): Promise<Mount>;
  close(): Promise<void>;
}

/** Throws `EBUSY` if the port is taken. */
export async function listenForWebdav(wantedPort: number): Promise<WebdavServer> {
  // By default Node gives a request five minutes, which a large file may need many times over.
  const { server, origin, close } = await listenOnLoopback(wantedPort, {
    requestTimeout: 0,
    headersTimeout: 60_000,
  });
  const password = randomBytes(16).toString('hex');
  const running = new Set<Promise<void>>();
  const ended = new Promise((resolve) => server.once('close', resolve)).then(async () => {
    await within(LAST_REQUESTS_PATIENCE_MS, Promise.allSettled(running));
  });
  const locks = new Locks();
  let disk: Disk | undefined;
  let pictures = Promise.resolve();

  server.on(
    'request',
    express()
      .disable('x-powered-by')
      .disable('etag')
      .use((_request, response, next) => {
        response.set(HEADERS);
        next();
      })
      .use(requireOwnOrigin('ffs webdav'), requirePassword(password), refuseCleanUp())
      .use(express.text({ type: ({ method }) => method !== 'PUT', limit: '1mb' }))
      .use(async (request, response) => {
        if (!disk) throw new ServiceUnavailableError('The volume is not open yet.');
        const work = answer(disk, request, response);
        running.add(work);
        await work.finally(() => running.delete(work));
      })
      .use(replyWithFailure((error) => disk?.onError(error))),
  );

  async function show(served: Served): Promise<Mount> {
    const { subdir, writable, readPicture, onError } = served;
    if ((await served.files.stat(subdir))?.kind !== 'directory')
      throw new FfsError('ENOENT', `${subdir} is not a folder of the volume. "ffs ls" shows what is.`, {
        path: subdir,
      });

    async function describe(path: string): Promise<void> {
      const { volume } = disk as Disk;
      const stat = await volume.stat(path);
      if (
        !readPicture ||
        stat?.kind !== 'file' ||
        !stat.size ||
        !Object.values(missingFacts(volume, stat)).includes(true)
      )
        return;
      await addFacts(volume, path, stat, await readPicture(storedPicture(volume, path, stat.size)));
    }
    function onWritten(path: string): void {
      if (!hasPictureName(path)) return;
      pictures = pictures
        .then(() => describe(path))
        .catch((error) => void (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR') || onError(error)));
    }
    function use(volume: Volume, store: Store, files: Files): void {
      const space = spaceGauge(store, volume);
      disk = { volume, files, subdir, writable, locks, onWritten, onError, space, unsaved: new Set() };
    }

    use(served.volume, served.store, served.files);
    return {
      ended,
      end: () => close().then(() => ended),
      switchTo: async (volume, store) => use(volume, store, volume),
      finishPictures: () => pictures,
    };
  }

  return { url: `${origin}/`, user: USER, password, show, close };
}
