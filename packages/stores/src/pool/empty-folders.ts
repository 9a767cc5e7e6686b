import { isLabel, type ListPage } from '@ffs/core';
import { isIndexLabel } from '../names/image-names.ts';
import type { Answer } from './gather.ts';
import type { Member } from './member.ts';

/** An unmounted disk leaves an empty folder. What is written there is out of sight once the disk is back. */
export class EmptyFolders {
  /** Remembered, since a short listing may show nothing of the other members either. */
  #hasImages = false;
  #hasIndex = false;
  #listed: Member[] = [];
  /** Those that were empty when this process began to fill an empty pool, and have been ever since. */
  #new = new Set<Member>();

  noteUpload(label: string): void {
    if (!this.#hasImages && isLabel(label)) this.#new = new Set(this.#listed);
  }

  /** Marks and gives the members that a listing shows to be such folders. */
  among(answers: Answer<ListPage>[]): Member[] {
    const shows = ({ value }: Answer<ListPage>, fits: (label: string) => boolean) =>
      value.images.some(({ label }) => fits(label));
    this.#hasImages ||= answers.some((answer) => shows(answer, isLabel));
    this.#hasIndex ||= answers.some((answer) => shows(answer, isIndexLabel));
    this.#listed = answers.map(({ member }) => member);
    for (const answer of answers) {
      const { member, value } = answer;
      const isBare = !!member.store?.traits.local && !shows(answer, isLabel);
      if (!isBare) this.#new.delete(member);
      // Format 1 has no index, so a listing of that alone tells nothing.
      else if (value.unlisted && !this.#hasIndex) continue;
      member.looksUnplugged = isBare && this.#hasImages && !this.#new.has(member);
    }
    return this.#listed.filter(({ looksUnplugged }) => looksUnplugged);
  }
}
