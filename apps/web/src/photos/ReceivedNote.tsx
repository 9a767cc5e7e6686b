import { formatCount } from '../format.ts';
import { Note } from '../ui/states.tsx';
import type { Batch } from './share-target.ts';

export const filesOf = (batches: Batch[]) => batches.flatMap(([, files]) => files);

export function LostNote({ batches }: { batches: Batch[] }) {
  return (
    batches.some(([, files]) => files.length === 0) && (
      <Note tone="warning">
        Photos that another app has sent may not have been added: they did not arrive, or this app was closed
        too soon. Send them again. Any that are stored already are skipped.
      </Note>
    )
  );
}

/** For the screens that come before the files. */
export default function ReceivedNote({ batches }: { batches: Batch[] }) {
  const { length } = filesOf(batches);
  return (
    <>
      {length > 0 && (
        <Note tone="warning">
          Not stored yet: {formatCount(length, 'photo')} from another app. Keep this page open, and unlock or
          make a volume.
        </Note>
      )}
      <LostNote batches={batches} />
    </>
  );
}
