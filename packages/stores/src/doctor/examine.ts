import {
  FfsError,
  hasCode,
  INDEX_FOLDER,
  isLabel,
  type ListPage,
  type Store,
  type StoredImage,
} from '@ffs/core';
import { parseAddress } from '../address/parse.ts';
import { expiryWarning } from '../contract/failures.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { firstIndexPage } from '../contract/index-access.ts';
import { listImages } from '../copy/inventory.ts';
import { WIDE_BYTES } from '../copy/proof.ts';
import { INDEX_PREFIX } from '../names/image-names.ts';
import { openPublicSource } from '../open/remote.ts';
import { type StoreOptions, setUp } from '../open/setup.ts';
import { isPool } from '../pool/is-pool.ts';
import { checkCors } from './cors.ts';
import { type Check, checking, type Finding, note, ok, problem, type Verdict, warning } from './findings.ts';
import { checkArchived, checkOwnImages } from './reads.ts';
import { checkRoundTrip, type RoundTrip } from './round-trip.ts';

const QUICK_BYTES = 4096;
const NOTABLE_SKEW_MS = 120_000;
const VISITOR_WAIT_MS = 60_000;

export interface ExamineOptions extends Pick<StoreOptions, 'env' | 'proxy'> {
  /** The origin of the web app, where it is known. */
  origin?: string;
  signal?: AbortSignal;
}

function clockVerdict({ traits }: Store, leadMs = 0): Verdict | undefined {
  // Any other host may only have kept the time that this device gave the image.
  if (Math.abs(leadMs) < NOTABLE_SKEW_MS)
    return traits.hasClock ? ok("This device's clock agrees with the store's.") : undefined;
  const minutes = Math.round(Math.abs(leadMs) / 60_000);
  const side = leadMs > 0 ? 'behind' : 'ahead of';
  return warning(`This device's clock is ${minutes} minutes ${side} the store's.`, 'set-clock');
}

const membersAway = (members: string[], advice: string) =>
  problem(`No answer or no images from ${members.join(', ')}. ${advice}`);

/** A bucket's policy allows listing and reading apart. */
async function reachesVisitors(source: PublicSource, { locator }: StoredImage, options: ExamineOptions) {
  const visitor = await openPublicSource(source, setUp(options));
  try {
    await visitor.get(locator, { start: 0, end: 1 }, options.signal);
    return true;
  } catch (error) {
    if (hasCode(error, 'restricted')) return false;
    throw error;
  } finally {
    await visitor.close?.();
  }
}

/** The index folder has permissions of its own. It is written to only if it exists, so that none is left behind. */
async function checkIndex(store: Store, first: ListPage, signal?: AbortSignal): Promise<Verdict | undefined> {
  if (!first.unlisted) {
    const reason = await store.whyOnlyFormat1?.(signal);
    return reason ? warning(reason) : undefined;
  }
  if (first.images.length === 0) return undefined;
  const faults = await trial(store, { bytes: QUICK_BYTES, folder: INDEX_PREFIX, signal });
  const fault = faults.find(({ status }) => status === 'problem') ?? faults[0];
  if (!fault) return ok(`The folder ${INDEX_FOLDER} works too.`);
  return {
    status: fault.status,
    next: fault.next,
    message: `In the folder ${INDEX_FOLDER}: ${fault.message}`,
  };
}

/** The problems and warnings of an image's round trip. */
async function trial(store: Store, trip: RoundTrip): Promise<Finding[]> {
  const findings: Finding[] = [];
  await checkRoundTrip(
    store,
    checking((finding) => findings.push(finding)),
    trip,
  );
  return findings.filter(({ status }) => status === 'problem' || status === 'warning');
}

async function checkAccess(
  store: HostStore,
  check: Check,
  image: StoredImage | undefined,
  png: Uint8Array | undefined,
  options: ExamineOptions,
) {
  const { signal, origin } = options;
  const where = parseAddress(store.address);
  let publicUrl: string | undefined;
  await check('public', async () => {
    if (!store.publicSource) return undefined;
    const source = await store.publicSource();
    if (image && png && store.prove) {
      const late = AbortSignal.timeout(VISITOR_WAIT_MS);
      await store.prove(image, png, signal ? AbortSignal.any([signal, late]) : late).catch((error) => {
        if (!late.aborted || signal?.aborted) throw error;
        throw new FfsError(
          'restricted',
          "A visitor's listing does not show the test image after a minute. It may only be late, so try again.",
        );
      });
    }
    if (!source)
      return ok('Private: a visitor cannot list the images, so share links need a published site.');
    if (where.kind === 's3' && image && !(await reachesVisitors(source, image, options)))
      return warning(
        'A visitor can list the images but not fetch them, so links do not open. Allow s3:GetObject too, or neither.',
      );
    // A site's app reads from its own origin.
    if (where.kind === 'flickr') publicUrl = image?.url;
    else if (source.address.includes('?prefix=')) publicUrl = `${source.address}&list-type=2&max-keys=1`;
    return note('Public: anyone can fetch the images and guess at passwords, so use a strong one.');
  });
  await check('cors', () => checkCors(store, publicUrl, { origin, signal, proxy: setUp(options).proxy }));
}

/** Tries a single store the way a volume uses it. It changes nothing there but a test image of its own. */
export async function examineStore(
  store: HostStore,
  report: (finding: Finding) => void,
  options: ExamineOptions = {},
): Promise<void> {
  const { signal } = options;
  const check = checking(report);
  let leadMs: number | undefined;
  let first: ListPage | undefined;
  await check('open', async () => {
    await store.requireOnePlace?.();
    const page = await firstIndexPage(store, signal);
    if (page.absentMembers?.length) return membersAway(page.absentMembers, 'Try each by its own address.');
    if (store.traits.volatile)
      return problem('It keeps images only in memory, until the command ends. Use another store.');
    first = page;
    if (store.traits.hasClock) leadMs = page.time - Date.now();
    return ok(store.traits.writable ? 'The store answers.' : 'The store answers, and is read-only here.');
  });
  const index = first;
  if (!index) return;
  if (parseAddress(store.address).kind === 's3') await check('archive', () => checkArchived(store, signal));
  if (store.traits.writable) {
    const began = Date.now();
    let isWritten = false;
    await checkRoundTrip(store, check, {
      // A host, or a proxy before it, may limit the size of an upload. Flickr's limit is known.
      bytes: store.traits.local || store.prove ? WIDE_BYTES : store.traits.imageBytes,
      signal,
      whileStored(listed, png) {
        isWritten = true;
        if (listed.expires)
          report({ check: 'expiry', ...problem(expiryWarning(store.address, listed.expires)) });
        // Without a clock of the host's, the time that it gave the image should lie within this run.
        leadMs ??= listed.time - Math.min(Math.max(listed.time, began), Date.now());
        return checkAccess(store, check, listed, png, options);
      },
    });
    if (isWritten) await check('index', () => checkIndex(store, index, signal));
    await check('erase', async () => {
      const kept = await store.keepsDeleted?.();
      return kept ? warning(kept) : ok('Nothing shows that the host keeps deleted images.');
    });
  } else await checkAccess(store, check, await checkOwnImages(store, check, signal), undefined, options);
  await check('clock', async () => clockVerdict(store, leadMs));
}

/** What no member shows by itself: the empty mount point of a disk works like any other folder. */
export async function examinePool(pool: Store, report: (finding: Finding) => void, signal?: AbortSignal) {
  await checking(report)('pool', async () => {
    const { images, absentMembers } = await listImages(pool, signal);
    const holders = new Set(images.filter(({ label }) => isLabel(label)).map(({ member }) => member));
    const away = (pool.traits.members ?? []).filter(
      (member) => absentMembers.includes(member) || (holders.size > 0 && !holders.has(member)),
    );
    return away.length > 0
      ? membersAway(away, 'Check that each disk is mounted and each address is right.')
      : ok('No member is away.');
  });
}

async function requireTrial(store: HostStore, address: string, mayRefuse: boolean, signal?: AbortSignal) {
  const findings = await trial(store, { bytes: store.traits.local ? QUICK_BYTES : WIDE_BYTES, signal });
  const first = findings.find(({ status }) => status === 'problem');
  if (first?.error && first.error.code !== 'image-missing') {
    if (!mayRefuse) throw first.error;
    return first.check === 'write' ? [] : [`${address} took a test image, and then failed. ${first.message}`];
  }
  if (first)
    throw new FfsError('restricted', `${address} failed a trial with a test image. ${first.message}`);
  // A late listing has by now caught up with the new folders.
  await store.requireOnePlace?.();
  return findings.map(({ message }) => message);
}

/** A pool goes round a member that is away or refuses uploads, but cannot tell one that alters or hides them. */
export async function requireHonestMember(store: Store, address: string, signal?: AbortSignal) {
  const { local, writable } = store.traits;
  return store.prove || local || !writable ? [] : requireTrial(store, address, true, signal);
}

/** The part that a new volume needs. It throws at a problem, and resolves with any warnings. */
export async function requireWorkingStore(store: Store, signal?: AbortSignal): Promise<string[]> {
  const warnings: string[] = [];
  if (isPool(store)) {
    const { name, members } = store.definition;
    for (const member of members) {
      const alone = await store.narrowTo({ name, members: [member] }).catch((error) => {
        if (!hasCode(error, 'unreachable')) throw error;
      });
      if (!alone) continue;
      const tried = requireHonestMember(alone, member.address, signal);
      warnings.push(...(await tried.finally(() => alone.close?.())));
    }
    if (!store.traits.local) return warnings;
  }
  // Such a store is proved as the volume is made, with an image of the volume's own kind.
  return store.prove ? [] : requireTrial(store, store.address, false, signal);
}
