import type { AfterCommit, Writer } from '../engine/writer.ts';
import { ignoring } from '../errors.ts';
import { deleteRemovedSlots } from '../keys/removed.ts';
import { deleteRevokedImages, updateShareImages } from '../shares/publish.ts';

/** A host that refuses to delete a slot must not keep shares from being updated. */
function deleteSlotsOrWarn(engine: Parameters<AfterCommit>[0]): Promise<void> {
  return deleteRemovedSlots(engine)
    .catch(ignoring('damaged'))
    .catch((error) =>
      engine.environment.warn(
        `A removed password still opens the volume, because its key images could not be deleted: ${error.message}`,
      ),
    );
}

export const afterCommit: AfterCommit = async (engine, state) => {
  if (!engine.view.behind) await deleteSlotsOrWarn(engine);
  await updateShareImages(engine, state);
};

/** Deletes the images of removed passwords and revoked shares, which a copy or another device has brought back. */
export async function deleteReturnedImages(writer: Writer): Promise<void> {
  if (writer.replica.readOnly || writer.view.behind) return;
  await deleteSlotsOrWarn(writer);
  await deleteRevokedImages(writer, writer.state)
    .catch(ignoring('damaged'))
    .catch((error) =>
      writer.environment.warn(`Could not delete the images of a revoked share: ${error.message}`),
    );
}
