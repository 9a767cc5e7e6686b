import { type Attributes, FfsError, hasCode, type Special, type Stat, type Volume } from '@ffs/core';
import type { ExtendedChanges } from './extended-attributes.ts';
import { describeSpecial } from './file-types.ts';
import type { Tally } from './tally.ts';

/** The changes that a put makes to a volume. They are counted, and in a dry run not made. */
export class VolumeChanges {
  count = 0;

  constructor(
    private readonly volume: Volume,
    private readonly tally: Tally,
    private readonly dryRun = false,
  ) {}

  async make(change: () => Promise<void>): Promise<void> {
    if (!this.dryRun) await change();
    this.count++;
  }

  /**
   * For the calls that refuse a name that is taken. `add` makes the new thing at `place`, which is a passing name
   * if something is `stored`: that must stay if `add` fails.
   */
  replace(path: string, stored: Stat | undefined, add: (place: string) => Promise<void>): Promise<void> {
    return this.make(async () => {
      if (!stored) return add(path);
      // The ending tells a picture.
      const ending = /\.\w{1,8}$/.exec(path)?.[0] ?? '';
      const place = `${path.slice(0, path.lastIndexOf('/'))}/.ffs-${crypto.randomUUID()}${ending}`;
      await add(place).catch((error) => {
        if (error?.path !== place) throw error;
        const message = error.message.replace(place, () => path);
        throw new FfsError(error.code, message, { ...error, path });
      });
      await this.volume.remove(path, { recursive: true }).catch(async (error) => {
        await this.volume.remove(place);
        throw error;
      });
      await this.volume.rename(place, path);
    });
  }

  /** The same for a file's contents, which replace all but a folder by themselves. */
  write(path: string, stored: Stat | undefined, add: (place: string) => Promise<void>): Promise<void> {
    return this.replace(path, stored?.kind === 'directory' ? stored : undefined, add);
  }

  /** Throws unless the volume's format can hold this. */
  requireFormatFor(what: string, needsFormat2: boolean): void {
    const { format, formatVersion } = this.volume;
    if (format !== 'native')
      throw new FfsError('ENOTSUP', `the classic format cannot hold ${what}, so it is left out`);
    if (needsFormat2 && formatVersion === 1) {
      const message = `${what} needs format 2, so it is left out.`;
      throw new FfsError('ENOTSUP', message, { next: 'upgrade-volume' });
    }
  }

  special(path: string, stored: Stat | undefined, special: Special, attributes: Partial<Attributes>) {
    this.requireFormatFor(describeSpecial(special), true);
    return this.replace(path, stored, async (place) => this.volume.makeSpecial?.(place, special, attributes));
  }

  /** An attribute that the volume refuses is a failure of its own. The file and the other attributes stay. */
  async extendedAttributes(path: string, changes: ExtendedChanges): Promise<void> {
    for (const [name, value] of changes) {
      await this.make(() => this.volume.setExtendedAttribute(path, name, value)).catch((error) => {
        if (!hasCode(error, 'E2BIG', 'EILSEQ', 'EINVAL')) throw error;
        const reason = error.message.replace(`${path}: `, '');
        const message = `stored without the attribute ${name}: ${reason}`;
        this.tally.fail(path, new FfsError(error.code, message, { next: error.next }));
      });
    }
  }

  /** Removes what a source lacks. */
  prune(path: string, listed: Stat): Promise<void> {
    return this.tally.attempt(path, async () => {
      // A checkpoint may have merged another device's edit since the listing, and an edit beats a delete.
      const now = await this.volume.stat(path);
      if (!now || (listed.links < 2 && (now.ctime !== listed.ctime || now.size !== listed.size))) return;
      await this.make(() => this.volume.remove(path, { recursive: true }));
      this.tally.record('deleted', listed.kind === 'directory' ? `${path}/` : path);
    });
  }
}
