import type { StoredImage } from '../api/store.ts';
import type { CheckReport, LongTask } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import { sumOf } from '../collections.ts';
import { dateOf } from '../commits/dating.ts';
import type { StateReader } from '../engine/engine.ts';
import { hasCode, ignoring, throwIfCancelled } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import { fileBytesOf } from '../images/envelope.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { canBeRead, type Stripe, stripesOf } from '../images/stripes.ts';
import type { SegmentRange } from '../segments/ranges.ts';
import type { Chooser } from './subset.ts';

export interface SurveyOptions extends LongTask {
  readData?: boolean;
  choose?: Chooser;
}

export const UNMAPPED_KINDS = ['slot', 'share', 'note', 'fence'];
const DOWNLOADS_AT_ONCE = 3;
const PROBES_AT_ONCE = 8;

/** Whether the last change is so recent that the store's listings may not show all of its images. */
export function mayLag({ catalog, state }: StateReader): boolean {
  return Math.abs(catalog.now() - dateOf(state)) < catalog.lagMs;
}

/** The state of every image that a volume needs. */
export class Survey {
  /** Every image of the map, but for those on pages that cannot be read. */
  entries: ImageEntry[] = [];
  stripes: Stripe[] = [];
  readonly corrupt = new Set<string>();
  /** The ids of those that a site lists and does not deliver. */
  readonly withheld = new Set<string>();
  bytesRead = 0;
  subset: CheckReport['subset'];
  readonly #engine: StateReader;

  private constructor(engine: StateReader) {
    this.#engine = engine;
  }

  /** Without `readData`, it downloads the chosen images, those of a wrong size, and what a corrupt one is rebuilt from. */
  static async of(engine: StateReader, task: SurveyOptions): Promise<Survey> {
    const survey = new Survey(engine);
    const entries = new Map(engine.state.map.map((entry) => [idOf(entry), entry]));
    for (const page of engine.state.map.filter((entry) => entry.span)) {
      const listed = await engine.reader.pages.read(page).catch(ignoring('damaged'));
      for (const entry of listed ?? []) entries.set(idOf(entry), entry);
    }
    survey.entries = [...entries.values()];
    survey.stripes = stripesOf(survey.entries);
    await survey.#verify(task);
    return survey;
  }

  async #verify({ readData, choose, signal, onProgress }: SurveyOptions): Promise<void> {
    const { catalog, environment, reader } = this.#engine;
    const sizes = new Map(this.entries.flatMap(({ ids, size }) => ids.map((id) => [id, fileBytesOf(size)])));
    const sizeOf = ({ id, image }: OwnImage) => image.size ?? sizes.get(id) ?? 0;
    const all = catalog
      .own(environment.keyring)
      .filter((own) => sizes.has(own.id) || UNMAPPED_KINDS.includes(own.kind));
    const chosen = new Set(readData ? all : choose?.(all, sizeOf));
    const read = new Set<OwnImage>();
    const unread = catalog.mayListAbsent ? all.filter((own) => !chosen.has(own)) : [];
    await inParallel(unread, PROBES_AT_ONCE, async (own) => {
      throwIfCancelled(signal);
      if (!(await reader.fetcher.isDelivered(own.image))) chosen.add(own);
    });
    let due = all.filter((own) => chosen.has(own) || sizeOf(own) !== (sizes.get(own.id) ?? sizeOf(own)));
    while (due.length > 0) {
      const total = this.bytesRead + sumOf(due, sizeOf);
      await inParallel(due, DOWNLOADS_AT_ONCE, async (own) => {
        throwIfCancelled(signal);
        await reader.fetcher.verifiedPayload(own).catch((error) => {
          if (!hasCode(error, 'damaged', 'image-missing')) throw error;
          this.corrupt.add(own.image.locator);
          if (catalog.mayListAbsent && hasCode(error, 'image-missing')) this.withheld.add(own.id);
        });
        read.add(own);
        this.bytesRead += sizeOf(own);
        onProgress?.({ step: 'Verifying images', done: this.bytesRead, total });
      });
      const needed = this.#neededToRebuild(due.filter(({ image }) => !this.isSound(image)));
      due = all.filter((own) => needed.has(own.id) && !read.has(own));
    }
    if (choose) this.subset = { images: read.size, ofImages: all.length, ofBytes: sumOf(all, sizeOf) };
  }

  /** The ids of the copies and stripes of these images. Damage seldom comes alone, so they are not taken on trust. */
  #neededToRebuild(images: OwnImage[]): Set<string> {
    const bad = new Set(images.map(({ id }) => id));
    const groups = [
      ...this.entries.map(({ ids }) => ids),
      ...this.stripes.map(({ members, parity }) => [...members, ...parity].flatMap(({ ids }) => ids)),
    ];
    return new Set(groups.filter((ids) => ids.some((id) => bad.has(id))).flat());
  }

  isSound(image: StoredImage): boolean {
    return !this.corrupt.has(image.locator);
  }

  readonly isGood = (id: string): boolean =>
    this.#engine.catalog.uploadsOf(id).some((image) => this.isSound(image));

  canRead(image: ImageEntry): boolean {
    if (image.stripe)
      return image.stripe.members.every((member) => canBeRead(member, this.stripes, this.isGood));
    return canBeRead(image, this.stripes, this.isGood);
  }

  async holds(range: SegmentRange): Promise<boolean> {
    const { reader } = this.#engine;
    return reader.isPending(range) || (await reader.places(range)).some(({ image }) => this.canRead(image));
  }

  badImages(entries: ImageEntry[]): CheckReport['badImages'] {
    return entries.flatMap((entry) =>
      entry.ids
        .filter((id) => !this.isGood(id))
        .map((id) => ({
          id,
          problem:
            this.#engine.catalog.has(id) && !this.withheld.has(id)
              ? ('corrupt' as const)
              : ('missing' as const),
          recoverable: this.canRead(entry),
        })),
    );
  }
}
