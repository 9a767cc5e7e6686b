import {
  FfsError,
  hasCode,
  INDEX_FOLDER,
  isLabel,
  type LongTask,
  type Store,
  type StoredImage,
  throwIfCancelled,
} from '@ffs/core';
import { isFormat2Label, isIndexLabel } from '../names/image-names.ts';
import { copyImages, fetchWhole } from './images.ts';
import { CLASSIC_TABLE, labelsOf, listImages, ownImages, saltOf } from './inventory.ts';
import { isSound, sizeOf } from './pixels.ts';
import { endsAsPng } from './png-shape.ts';
import { provingFirst, WIDE_BYTES } from './proof.ts';

/** A writer may compact images while they are being copied. Another round then fetches their replacements. */
const MAX_ROUNDS = 5;
const TAIL_BYTES = 16;

export interface CopyOptions extends LongTask {
  /** Copy only these images. */
  only?: StoredImage[];
  dryRun?: boolean;
  /** Read every image that the target has already, and replace those that are damaged. */
  checksum?: boolean;
  /** Tells from a pool's images that it may have members which are not open. */
  mayLackMembers?: (images: StoredImage[]) => boolean;
  /** Is shown the images of both stores before any is changed, and may throw. */
  beforeCopying?: (copy: {
    target: Store;
    wanted: StoredImage[];
    present: StoredImage[];
    prune?: boolean;
  }) => Promise<void>;
  /** Is shown the images that are about to be deleted from the target, and gives those that may go, or throws. */
  beforePruning?: (outdated: StoredImage[], target: Store) => Promise<StoredImage[]>;
}

type PruningOptions = CopyOptions & { prune?: boolean };

export interface CopyReport {
  copied: number;
  bytes: number;
  unchanged: number;
  pruned: number;
  /** The names of images that the source lists but cannot give whole and sound. */
  unreadable: string[];
  /** Members of a pool that did not answer, or have lost their images. */
  absentMembers: string[];
  /** Members of the target that are away, for which nothing was pruned. */
  absentTargetMembers?: string[];
  /** The pool may have further members, which only the password finds. */
  poolChanged?: true;
  /** The copied images are from before the target's upgrade, so only a job that lists everything takes them in. */
  predatesUpgrade?: true;
}

type Gaps = Pick<CopyReport, 'absentMembers' | 'poolChanged'>;

const isWhole = ({ absentMembers, poolChanged }: Gaps) => absentMembers.length === 0 && !poolChanged;

/** Pruning needs a complete listing of both stores. */
export function isComplete(report: CopyReport): boolean {
  return report.unreadable.length === 0 && isWhole(report) && !report.absentTargetMembers;
}

/** Every member has key images. One without them is the mount point of a disk that is away, or has lost its index. */
function bareMembers({ traits }: Store, images: StoredImage[]): string[] {
  return (traits.members ?? []).filter((address) => {
    const labels = [...labelsOf(images.filter(({ member }) => member === address))];
    return labels.length === 0 || (labels.some(isFormat2Label) && !labels.some(isIndexLabel));
  });
}

async function sourceImages(
  from: Store,
  { only, signal, mayLackMembers }: CopyOptions,
): Promise<{ wanted: StoredImage[]; gaps: Gaps }> {
  if (only) return { wanted: only, gaps: { absentMembers: [] } };
  const { images, absentMembers } = await listImages(from, signal);
  const wanted = await ownImages(from, images);
  if (wanted.length > 0) {
    const gaps: Gaps = { absentMembers: [...new Set([...absentMembers, ...bareMembers(from, wanted)])] };
    if (isWhole(gaps) && mayLackMembers?.(wanted)) gaps.poolChanged = true;
    return { wanted, gaps };
  }
  const message = `${from.address} holds no FFS images. Check the address.`;
  if (from.traits.choosesNames) throw new FfsError('usage', message);
  throw new FfsError('usage', `${message} A classic volume there cannot be told from photos.`, {
    next: 'import-classic',
  });
}

/** Of the images that both stores have, those with no sound upload in `to`. A size like the source's counts as one. */
async function damagedLabels(to: Store, present: StoredImage[], wanted: StoredImage[], options: CopyOptions) {
  const { checksum, signal, onProgress } = options;
  const sizes = new Map(wanted.map((image) => [image.label, sizeOf(image)]));
  const unsized = labelsOf(wanted.filter(({ size }) => size === undefined));
  const shared = present.filter(({ label }) => sizes.has(label));
  async function looksWhole({ label, locator, size }: StoredImage): Promise<boolean> {
    if (size === undefined) return true;
    if (size !== (sizes.get(label) ?? size)) return false;
    // Only on a disk is it cheap to look at the end of each image.
    if (!to.traits.local || !unsized.has(label)) return true;
    return (
      size > TAIL_BYTES &&
      endsAsPng((await to.get(locator, { start: size - TAIL_BYTES, end: size }, signal)).bytes)
    );
  }
  const sound = new Set<string>();
  if (!checksum) for (const image of shared) if (await looksWhole(image)) sound.add(image.label);
  for (const [done, image] of shared.entries()) {
    if (sound.has(image.label)) continue;
    onProgress?.({ step: 'Verifying images', done, total: shared.length });
    const fetched = await fetchWhole(to, [{ ...image, size: sizes.get(image.label) }], { signal, isSound });
    if (fetched?.isFlawed === false) sound.add(image.label);
  }
  return labelsOf(shared.filter(({ label }) => !sound.has(label)));
}

/** The labels that need no copying. Only a classic volume's table changes under one label. */
async function upToDate(
  from: Store,
  wanted: StoredImage[],
  to: Store,
  present: StoredImage[],
  refusesOlderTable: boolean,
): Promise<Set<string>> {
  const labels = labelsOf(present);
  const [table, oldTable] = [wanted, present].map((images) =>
    images.find(({ name }) => name === CLASSIC_TABLE),
  );
  if (table && oldTable) {
    const [now, before] = await Promise.all([from.get(table.locator), to.get(oldTable.locator)]);
    if (Buffer.compare(now.bytes, before.bytes) === 0) return labels;
    if (refusesOlderTable && oldTable.time > table.time) {
      throw new FfsError(
        'EEXIST',
        `${to.address} holds a later classic volume, which would be lost. Check the order of the two stores.`,
        { next: 'prune-copy' },
      );
    }
    labels.delete(CLASSIC_TABLE);
  }
  return labels;
}

function amountOf(images: StoredImage[]): Pick<CopyReport, 'copied' | 'bytes'> {
  const sizes = new Map(images.map(({ label, size = 0 }) => [label, size]));
  return { copied: sizes.size, bytes: [...sizes.values()].reduce((sum, size) => sum + size, 0) };
}

/** What a copy would do to a store that does not exist yet. */
export async function planFirstCopy(from: Store, options: CopyOptions): Promise<CopyReport> {
  const { wanted, gaps } = await sourceImages(from, options);
  return { ...amountOf(wanted), unchanged: 0, pruned: 0, unreadable: [], ...gaps };
}

/** Any listing may be the one to prune by, and the source may lose images between two. */
function requireNoPlainLoss(from: Store, wanted: StoredImage[], gaps: Gaps, present: StoredImage[]): void {
  const labels = labelsOf(wanted);
  requireIndexFolder(from, [...labels], present);
  if (!isWhole(gaps)) return;
  requireData(from, labels, present);
  requireDataOnMembers(from, wanted, present);
  requireLatestIndex(from, labels, present);
}

/** A host that alters or hides images would take a whole copy without complaint. So one goes first, and is proved. */
function copyFirstImage(from: Store, to: Store, wanted: StoredImage[], signal?: AbortSignal) {
  // A classic volume's table goes last.
  const oldestFirst = wanted.filter(({ label }) => label !== CLASSIC_TABLE).sort((a, b) => a.time - b.time);
  const first = oldestFirst.find(({ label }) => !isIndexLabel(label)) ?? oldestFirst[0];
  return copyImages(from, provingFirst(to, 0, signal), first ? [first] : [], { signal, isSound });
}

/** Whether a flawed image may be the newest commit. Nothing needs that, and the target would show it, not its own. */
function hidesSoundState(label: string, wanted: StoredImage[], held: Set<string>): boolean {
  const isOfIndex = (other: string) => isIndexLabel(other) && saltOf(other) === saltOf(label);
  if (!isIndexLabel(label) || ![...held].some(isOfIndex)) return false;
  const index = wanted.filter((image) => isOfIndex(image.label));
  const time = index.find((image) => image.label === label)?.time ?? Infinity;
  return index.every((image) => image.time <= time);
}

/** Adds to `to` the images of `from` that it lacks. `wanted` is the source's, and `present` what `to` had. */
export async function updateStore(
  from: Store,
  to: Store,
  options: PruningOptions,
  refusesOlderTable = false,
) {
  const listing = await listImages(to, options.signal);
  const present = await ownImages(to, listing.images);
  let { wanted, gaps } = await sourceImages(from, options);
  await options.beforeCopying?.({ target: to, wanted, present, prune: options.prune });
  if (options.prune) requireNoPlainLoss(from, wanted, gaps, present);
  const have = await upToDate(from, wanted, to, present, refusesOlderTable);
  for (const label of await damagedLabels(to, present, wanted, options)) have.delete(label);
  // A later run knows a flawed image only by its size. Without sizes it would prune the sound ones that it replaced.
  const hasSizes = present.every(({ size }) => size !== undefined) && wanted.every(sizeOf);
  const held = labelsOf(present);
  const takesFlawed = (label: string) =>
    held.size === 0 || (hasSizes && !held.has(label) && !hidesSoundState(label, wanted, held));
  const lacking = () => wanted.filter(({ label }) => !have.has(label));
  const unchanged = labelsOf(wanted).size - labelsOf(lacking()).size;
  const report: CopyReport = { copied: 0, bytes: 0, unchanged, pruned: 0, unreadable: [], ...gaps };
  // Such a member keeps its old keys, and may hold the commit which shows that the source has lost data.
  if (options.prune && listing.absentMembers.length > 0) report.absentTargetMembers = listing.absentMembers;
  if (options.dryRun) return { wanted, present, report: { ...report, ...amountOf(lacking()) } };
  function count({ copied, bytes }: { copied: string[]; bytes: number }): void {
    for (const label of copied) have.add(label);
    report.copied += copied.length;
    report.bytes += bytes;
  }
  const mayAlter = to.prove || !to.traits.local;
  if (mayAlter && unchanged === 0) count(await copyFirstImage(from, to, wanted, options.signal));
  const hasWide = wanted.some((image) => have.has(image.label) && (sizeOf(image) ?? 0) >= WIDE_BYTES);
  const target = mayAlter && !hasWide ? provingFirst(to, WIDE_BYTES, options.signal) : to;
  for (let round = 1; ; round++) {
    const { unreadable, ...done } = await copyImages(from, target, lacking(), {
      ...options,
      isSound,
      takesFlawed,
    });
    count(done);
    report.unreadable = unreadable.map(({ name }) => name);
    if (unreadable.length === 0 || round === MAX_ROUNDS) break;
    ({ wanted, gaps } = await sourceImages(from, options));
    if (options.prune) requireNoPlainLoss(from, wanted, gaps, present);
    const stillListed = labelsOf(wanted);
    if (unreadable.every(({ label }) => stillListed.has(label))) break;
  }
  return { wanted, present, report: { ...report, ...gaps } };
}

/**
 * A source with no index images may have lost its subfolder, and must not strip a good copy. After an upgrade and
 * small changes it then looks just like a copy from before the upgrade.
 */
function requireIndexFolder(from: Store, labels: string[], outdated: StoredImage[]): void {
  const bare = new Set(labels.filter(isLabel).map(saltOf));
  for (const label of labels.filter(isIndexLabel)) bare.delete(saltOf(label));
  if (!outdated.some(({ label }) => isIndexLabel(label) && bare.has(saltOf(label)))) return;
  throw new FfsError(
    'damaged',
    `${from.address} lacks the images of its folder ${INDEX_FOLDER}, so nothing was pruned. Copy the other way to ` +
      'restore them. To go back to before an upgrade, copy into an empty store.',
  );
}

/** A source whose images were deleted or left behind does not look empty while it has its subfolder. */
function requireData(from: Store, labels: Set<string>, present: StoredImage[]): void {
  const bare = new Set([...labels].filter(isIndexLabel).map(saltOf));
  for (const label of labels) if (!isIndexLabel(label)) bare.delete(saltOf(label));
  if (!present.some(({ label }) => !isIndexLabel(label) && bare.has(saltOf(label)))) return;
  throw new FfsError(
    'damaged',
    `${from.address} has no image outside its folder ${INDEX_FOLDER}, so nothing was pruned. Copy the other way to ` +
      'restore them. If they went on purpose, use a new target.',
  );
}

/** So may one member of a pool. One that only lacks data gets another image from each collection. */
function requireDataOnMembers({ traits }: Store, wanted: StoredImage[], present: StoredImage[]): void {
  const labels = labelsOf(wanted);
  const gone = [...labelsOf(present)].filter((label) => !isIndexLabel(label) && !labels.has(label));
  const shrunk = new Set(gone.map(saltOf));
  for (const address of traits.members ?? []) {
    const held = wanted.filter(({ member, label }) => member === address && shrunk.has(saltOf(label)));
    if (held.length === 0 || !held.every(({ label }) => isIndexLabel(label))) continue;
    throw new FfsError(
      'damaged',
      `${address} has no image outside its folder ${INDEX_FOLDER}, and its pool lacks some that the target has, so ` +
        'nothing was pruned. Copy the other way to restore them. If they went on purpose, run a collection first.',
    );
  }
}

/**
 * Without the password a commit looks like a key image. But a commit is deleted only once a later one is stored. So
 * a source that lacks the index image which reached the target last, and brings no other, has lost commits.
 */
function requireLatestIndex(from: Store, labels: Set<string>, present: StoredImage[]): void {
  const held = labelsOf(present);
  const indexLabels = [...labels].filter(isIndexLabel);
  for (const salt of new Set(indexLabels.map(saltOf))) {
    if (indexLabels.some((label) => saltOf(label) === salt && !held.has(label))) continue;
    const index = present.filter(({ label }) => isIndexLabel(label) && saltOf(label) === salt);
    const last = index.reduce((latest, { time }) => Math.max(latest, time), -Infinity);
    if (index.every(({ label, time }) => time < last || labels.has(label))) continue;
    throw new FfsError(
      'damaged',
      `${from.address} lacks the newest images of its folder ${INDEX_FOLDER} and has none in their place, so ` +
        'nothing was pruned. Copy the other way to restore them. If they went on purpose, change anything in the ' +
        'volume and try again.',
    );
  }
}

function predatesUpgrade(wanted: StoredImage[], present: StoredImage[]): boolean {
  const held = labelsOf(present);
  const upgraded = new Set([...held].filter(isIndexLabel).map(saltOf));
  for (const { label } of wanted) if (isIndexLabel(label)) upgraded.delete(saltOf(label));
  return wanted.some(
    ({ label }) => !held.has(label) && !isFormat2Label(label) && upgraded.has(saltOf(label)),
  );
}

export async function mayGo(outdated: StoredImage[], target: Store, { beforePruning }: CopyOptions) {
  return beforePruning && outdated.length > 0 ? beforePruning(outdated, target) : outdated;
}

/** Gives an image to each member that would pass for a lost one, now or without the images that are `going`. */
async function leaveNoMemberBare(pool: Store, going: StoredImage[], { dryRun, signal }: CopyOptions) {
  if (!pool.traits.members || dryRun) return;
  const { images, absentMembers } = await listImages(pool, signal);
  const gone = labelsOf(going);
  const own = (await ownImages(pool, images)).filter(({ label }) => !gone.has(label));
  const bare = bareMembers(pool, own).filter((member) => !absentMembers.includes(member));
  const image = own.find(({ label }) => isIndexLabel(label)) ?? own[0];
  if (!image || bare.length === 0) return;
  try {
    const { bytes } = await pool.get(image.locator, undefined, signal);
    for (const member of bare) await pool.put(image.label, bytes, { member, signal });
  } catch (error) {
    if (!hasCode(error, 'full', 'EROFS', 'image-missing')) throw error;
  }
}

/** Copies or updates a store without the password. With `prune`, FFS's images that the source lacks go. */
export async function copyStore(from: Store, to: Store, options: PruningOptions = {}): Promise<CopyReport> {
  if (from.address === to.address)
    throw new FfsError('usage', `${from.address} cannot be copied onto itself.`);
  if (!to.traits.writable)
    throw new FfsError('EROFS', `${to.address} can only be read. Copy to another store.`);
  const report = await copyAndPrune(from, to, options);
  if (report.copied + report.pruned > 0) await leaveNoMemberBare(to, [], options);
  return report;
}

async function copyAndPrune(from: Store, to: Store, options: PruningOptions, round = 1): Promise<CopyReport> {
  const { wanted, present, report } = await updateStore(from, to, options, !options.prune);
  if (!options.prune && predatesUpgrade(wanted, present)) report.predatesUpgrade = true;
  const kept = labelsOf(wanted);
  if (!options.prune || !isComplete(report) || present.every(({ label }) => kept.has(label))) return report;
  // List again: the first listing may have skipped the image that replaces one about to be pruned.
  const late = (await sourceImages(from, options)).wanted.filter(({ label }) => !kept.has(label));
  for (const { label } of late) kept.add(label);
  if (!options.dryRun) {
    const held = labelsOf(present);
    for (const label of await damagedLabels(to, present, late, options)) held.delete(label);
    const lacking = late.filter(({ label }) => !held.has(label));
    const { copied, bytes, unreadable } = await copyImages(from, to, lacking, { ...options, isSound });
    report.copied += copied.length;
    report.bytes += bytes;
    if (unreadable.length > 0) {
      if (round === MAX_ROUNDS) return { ...report, unreadable: unreadable.map(({ name }) => name) };
      // Another round names an image that is damaged, and follows one that was compacted to its replacement.
      const next = await copyAndPrune(from, to, options, round + 1);
      const { unchanged } = report;
      return { ...next, unchanged, copied: report.copied + next.copied, bytes: report.bytes + next.bytes };
    }
  }
  const outdated = present.filter(({ label }) => !kept.has(label));
  requireIndexFolder(from, [...kept], outdated);
  const going = await mayGo(outdated, to, options);
  // Once a folder is empty, it is taken for an unmounted disk and gets no image.
  if (going.length > 0) await leaveNoMemberBare(to, going, options);
  // Index images go first, so that none is left without what it refers to.
  going.sort((a, b) => Number(isIndexLabel(b.label)) - Number(isIndexLabel(a.label)));
  for (const { locator } of going) {
    throwIfCancelled(options.signal);
    if (!options.dryRun) await to.delete(locator);
    report.pruned++;
  }
  return report;
}
