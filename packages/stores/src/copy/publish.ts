import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, rm, rmdir } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { FfsError, INDEX_FOLDER, isLabel, type Store, type StoredImage } from '@ffs/core';
import { makeFolder } from '@ffs/core/disk';
import type { PublicSource } from '../contract/host-store.ts';
import { writeAtomically } from '../folder/disk.ts';
import { keptByAnotherProgram } from '../folder/keepers.ts';
import { openFolderStore } from '../folder/store.ts';
import { decodeListing, encodeConfig, encodeListing, SITE } from '../http/site-files.ts';
import { isIndexLabel } from '../names/image-names.ts';
import { labelsOf, listImages, saltOf } from './inventory.ts';
import { type CopyOptions, type CopyReport, isComplete, mayGo, updateStore } from './store.ts';

const PAGE = 'index.html';
/** Without this file, Cloudflare Pages answers for every missing one with the front page. */
const MISSING_PAGE = '404.html';
const MOST_DROPPED_FILES = 1000;

export interface PublishOptions extends Omit<CopyOptions, 'dryRun'> {
  /** The built web app. */
  appDirectory: string;
  /** Where the app finds the images. Without it, the site gets a copy of them. */
  source?: PublicSource;
  /** Go on although the folder holds a site of other images. */
  replace?: boolean;
}

export interface PublishReport {
  directory: string;
  /** Absent where the site only holds the app. */
  images?: CopyReport;
  /** What may go wrong at the site's host. */
  warnings: string[];
}

/** A file that keeps its time is not sent again by the tools that upload sites. */
async function writeIfChanged(path: string, content: string | Buffer): Promise<void> {
  const bytes = Buffer.from(content);
  if ((await readFile(path).catch(() => undefined))?.equals(bytes)) return;
  await makeFolder(dirname(path));
  await writeAtomically(path, [bytes]);
}

/** The page goes last, so that it never asks for a script that is not there yet. */
async function copyApp(from: string, to: string): Promise<void> {
  const entries = await readdir(from, { recursive: true, withFileTypes: true });
  const names = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(from, join(entry.parentPath, entry.name)));
  for (const name of [...names.filter((name) => name !== PAGE && name !== SITE.config), PAGE]) {
    await writeIfChanged(join(to, name), await readFile(join(from, name)));
  }
  // GitHub Pages would otherwise leave out files whose names start with an underscore.
  await writeIfChanged(join(to, '.nojekyll'), '');
  if (!existsSync(join(to, MISSING_PAGE)))
    await writeIfChanged(
      join(to, MISSING_PAGE),
      '<!doctype html>\n<title>Not found</title>\n<p>Not found.\n',
    );
}

async function hostWarnings(directory: string, hasDeleted: boolean): Promise<string[]> {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  const isGits = (folder: string) => relative(directory, folder).split(sep).includes('.git');
  const files = entries.filter((entry) => entry.isFile() && !isGits(entry.parentPath)).length;
  const tooMany = `The site has ${files} files, and Cloudflare Pages takes only ${MOST_DROPPED_FILES} by drag and drop. Use the host's command-line tool.`;
  return [files > MOST_DROPPED_FILES && tooMany, hasDeleted && keptByAnotherProgram(directory)].filter(
    (warning) => typeof warning === 'string',
  );
}

async function publishedImages(directory: string) {
  const bytes = await readFile(join(directory, SITE.listing)).catch(() => undefined);
  return (bytes && decodeListing(directory, bytes)) ?? [];
}

function refuseOtherImages(directory: string): never {
  throw new FfsError('usage', `${directory} holds a site with other images. Choose another folder.`, {
    next: 'replace-site',
  });
}

/** The images that a site lists, and those that an earlier run has taken off its listing but could not delete. */
function siteImages(images: StoredImage[], listed: StoredImage[]): StoredImage[] {
  const labels = labelsOf(listed);
  const salts = new Set([...labels].map(saltOf));
  return images.filter(({ label }) => labels.has(label) || (isLabel(label) && salts.has(saltOf(label))));
}

/** Adds images, writes the listings, and only then deletes outdated images, so that the site always opens. */
async function publishImages(store: Store, directory: string, options: PublishOptions): Promise<CopyReport> {
  const before = await publishedImages(directory);
  if (before.length > 0 && !options.replace) {
    const labels = labelsOf(options.only ?? (await listImages(store, options.signal)).images);
    if (!before.some(({ label }) => labels.has(label))) refuseOtherImages(directory);
  }
  const site = await openFolderStore(join(directory, SITE.images), { create: true });
  const copying = options.replace ? { ...options, beforeCopying: undefined } : { ...options, prune: true };
  const { wanted, report } = await updateStore(store, site, copying);
  const times = new Map(
    [...(isComplete(report) ? [] : before), ...wanted].map(({ label, time }) => [label, time]),
  );
  const { images } = await listImages(site);
  const earlier = labelsOf(before);
  const own =
    options.only || !isComplete(report)
      ? images.filter(({ label }) => earlier.has(label))
      : siteImages(images, before);
  const outdated = own.filter(({ label }) => !times.has(label));
  const going = options.replace ? outdated : await mayGo(outdated, site, options);
  const listed = images.flatMap((image) => {
    const time = times.get(image.label);
    return time === undefined ? [] : [{ ...image, time }];
  });
  await writeIfChanged(join(directory, SITE.listing), encodeListing(listed));
  await writeIfChanged(
    join(directory, SITE.index),
    encodeListing(listed.filter(({ label }) => isIndexLabel(label))),
  );
  for (const { locator } of going) {
    await site.delete(locator);
    report.pruned++;
  }
  return report;
}

async function withdrawImages(directory: string, replace: boolean | undefined): Promise<void> {
  const before = await publishedImages(directory);
  if (before.length === 0) return;
  if (!replace) refuseOtherImages(directory);
  await rm(join(directory, SITE.index), { force: true });
  await rm(join(directory, SITE.listing));
  const site = await openFolderStore(join(directory, SITE.images), { create: true });
  for (const { locator } of siteImages((await listImages(site)).images, before)) await site.delete(locator);
  await rmdir(join(directory, SITE.images, INDEX_FOLDER)).catch(() => {});
}

/** Writes or updates a static site that opens `store`, or without one asks for it. Other files in the folder stay. */
export async function publishSite(
  store: Store | undefined,
  path: string,
  options: PublishOptions,
): Promise<PublishReport> {
  const directory = resolve(path);
  const holds = (name: string) => existsSync(join(directory, name));
  if (
    !holds(SITE.config) &&
    (holds(PAGE) || (holds(SITE.listing) && (await publishedImages(directory)).length === 0))
  ) {
    throw new FfsError('usage', `${directory} holds another web site. Publish into a folder of its own.`);
  }
  const real = (folder: string) => realpath(folder).catch(() => folder);
  const taken = await Promise.all(
    [...(store ? (store.traits.members ?? [store.address]) : []), options.appDirectory].map(real),
  );
  for (const folder of [directory, join(directory, SITE.images)]) {
    if (taken.includes(await real(folder)))
      throw new FfsError('usage', `${folder} is the store or the app itself. Publish into another folder.`);
  }
  const { source } = options;
  const hadImages = (await publishedImages(directory)).length > 0;
  if (source || !store) await withdrawImages(directory, options.replace);
  const images = source || !store ? undefined : await publishImages(store, directory, options);
  await writeIfChanged(
    join(directory, SITE.config),
    store ? encodeConfig(source ?? { address: './' }) : '{}\n',
  );
  await copyApp(options.appDirectory, directory);
  return {
    directory,
    images,
    warnings: await hostWarnings(directory, images ? images.pruned > 0 : hadImages),
  };
}
