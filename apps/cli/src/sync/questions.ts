import type { SyncQuestion } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { askYesNo, canAsk } from '../frame/prompt.ts';
import { quote } from '../frame/quote.ts';
import { formatCount } from '../frame/units.ts';

const START_OVER = {
  question: 'Start over, so that each side gets what the other has and nothing is deleted?',
  flags: 'To start over, so that each side gets what the other has and nothing is deleted, add --start-over.',
};

function wordsFor(asked: SyncQuestion, folder: string, path: string) {
  if (asked.about === 'other-folder') {
    const finding = `${folder} is missing, or is not the folder that was synced there: its .ffs-sync is gone, or is a copy or a backup. Is its disk mounted?`;
    return { finding, ...START_OVER };
  }
  if (asked.about === 'other-volume') {
    const other = asked.isSameVolume ? quote(asked.path) : 'another volume';
    return { finding: `${folder} is synced with ${other}.`, ...START_OVER };
  }
  const places = [folder, `${path} in the volume`];
  const [gone, target] = asked.side === 'volume' ? places : places.reverse();
  return {
    finding: `${asked.deleted.toLocaleString('en')} of ${formatCount(asked.files, 'file')} are gone from ${gone}.`,
    question: `Delete them from ${target} too?`,
    flags: `To delete them from ${target} too, add --yes. To bring them back, add --start-over.`,
  };
}

/** Returns if the user agrees, and throws otherwise. */
export async function askAbout(asked: SyncQuestion, folder: string, path: string): Promise<void> {
  const { finding, question, flags } = wordsFor(asked, quote(folder), quote(path));
  if (!canAsk()) throw new FfsError('usage', `${finding} ${flags}`);
  if (!(await askYesNo(`${finding}\n${question}`, ''))) throw new FfsError('cancelled', `Stopped. ${flags}`);
}
