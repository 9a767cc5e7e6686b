import { FfsError, hasCode, isLabel, type StoredImage } from '@ffs/core';
import { CLASSIC_TABLE, type HostStore, labelsOf, overriding, saltOf } from '@ffs/stores/portable';
import type { Onlooker } from './onlooker.ts';

interface Copy {
  source: HostStore;
  target: HostStore;
  /** The source's images. */
  wanted: StoredImage[];
  /** The target's images. */
  present: StoredImage[];
  prune?: boolean;
}

/** A store that lists just these images. */
function showing(store: HostStore, images: StoredImage[], time: number, get = store.get.bind(store)) {
  return overriding(store, {
    get,
    async *list() {
      yield { images, time };
    },
  });
}

/** Pruning takes the target for a copy of the source. `extra` shows what only the target has. */
async function requireCopyOfSource(
  onlooker: Onlooker,
  source: HostStore,
  target: HostStore,
  extra: HostStore,
) {
  const own = await onlooker.glance(target);
  if (own?.note && own.store.traits.partOfPool !== undefined) {
    throw new FfsError(
      'usage',
      `${target.address} is a member of the pool ${own.note.name}, which may need what ${source.address} lacks. ` +
        'Nothing was changed. Check the order of the two stores.',
    );
  }
  const id = (await onlooker.glance(extra))?.unlocked.id;
  if (!id || id === (await onlooker.glance(source))?.unlocked.id) return;
  // An interrupted pruning may have left too little of it to open.
  const heads = await onlooker
    .look(extra, async ({ volume }) => volume.heads?.())
    .catch((error) => (hasCode(error, 'damaged', 'image-missing') ? undefined : Promise.reject(error)));
  const isUnrelated = await onlooker.look(
    source,
    async ({ volume }) => !volume.formerIds?.includes(id) || !(await volume.includes?.(heads ?? [])),
  );
  if (!isUnrelated) return;
  throw new FfsError(
    'damaged',
    `This password opens a volume in ${target.address} that the one in ${source.address} does not come from. ` +
      'Nothing was changed. The source may have been made anew, or have been rolled back before or after a rekey.',
    { next: 'accept-rollback' },
  );
}

/** A classic volume has its keys in its table, so a new table cuts off what only the old one reaches. */
async function requireClassicFiles(
  onlooker: Onlooker,
  { source, target }: Copy,
  after: HostStore,
  sharesImages: boolean,
) {
  const lostIn = (store: HostStore) =>
    onlooker
      .look(store, async ({ volume }) => (await volume.check()).lostFiles.map(({ path }) => path), 'classic')
      .catch((error) => (hasCode(error, 'damaged', 'image-missing') ? ['/'] : Promise.reject(error)));
  const opens = (lost?: string[]) => lost !== undefined && !lost.includes('/');
  const lost = await lostIn(after);
  if (sharesImages && !lost?.length) return;
  const lostAlready = await lostIn(target);
  const path = opens(lostAlready) && lost?.find((one) => !lostAlready?.includes(one));
  if (path) {
    throw new FfsError(
      'damaged',
      `${source.address} has lost ${path}, so nothing was changed in ${target.address}, which may hold an earlier ` +
        'version. Fetch that, and store it in the source or remove the path there.',
      { path, next: 'accept-rollback' },
    );
  }
  if (sharesImages) return;
  // The format has no id, so two volumes with one password differ only in when they were made.
  const madeIn = (store: HostStore) =>
    onlooker.look(store, async ({ volume }) => (await volume.stat('/'))?.birthtime, 'classic');
  if (
    opens(lost) ? opens(lostAlready) && (await madeIn(after)) === (await madeIn(target)) : !opens(lostAlready)
  )
    return;
  throw new FfsError(
    'damaged',
    `${target.address} seems to hold another classic volume, which the copy would destroy. Nothing was changed.`,
    { next: 'accept-rollback' },
  );
}

/** Whether the copy puts a volume beside another. A password that both have then opens only one of them. */
export function joinsAnotherVolume({ wanted, present }: Pick<Copy, 'wanted' | 'present'>): boolean {
  const [coming, there] = [wanted, present].map((images) => [
    ...new Set([...labelsOf(images)].filter(isLabel).map(saltOf)),
  ]);
  return coming.some((salt) => !there.includes(salt)) && there.some((salt) => !coming.includes(salt));
}

/** Before anything is copied: throws if the secret shows that the copy would destroy what only its target has. */
export async function requireSafeTarget(onlooker: Onlooker, copy: Copy): Promise<void> {
  const { source, target, wanted, present, prune } = copy;
  const hasTable = (images: StoredImage[]) => images.some(({ name }) => name === CLASSIC_TABLE);
  const labels = labelsOf(wanted);
  const extra = present.filter(({ label }) => !labels.has(label));
  const now = onlooker.device.platform.now();
  if (prune && extra.some(({ label }) => isLabel(label)))
    await requireCopyOfSource(onlooker, source, showing(target, present, now), showing(target, extra, now));
  if (!hasTable(present) || !hasTable(wanted)) return;
  const inTarget = new Set(extra.map(({ locator }) => locator));
  const get: HostStore['get'] = (locator, ...rest) =>
    (inTarget.has(locator) ? target : source).get(locator, ...rest);
  const after = showing(source, [...wanted, ...extra], now, get);
  const sharesImages = present.some(
    ({ label }) => label !== CLASSIC_TABLE && !isLabel(label) && labels.has(label),
  );
  await requireClassicFiles(onlooker, copy, after, sharesImages);
}
