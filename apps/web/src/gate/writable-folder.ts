import { holdsNoVolume, pickedFolderStore } from '@ffs/stores/direct';
import type { Target } from '../session/target.ts';

export async function folderTarget(handle: FileSystemDirectoryHandle): Promise<Target> {
  const store = pickedFolderStore(handle);
  const isEmpty = () => holdsNoVolume(store);
  return {
    source: { kind: 'writable-folder', handle },
    label: handle.name,
    fresh: (await isEmpty()) ? { public: false, isEmpty } : undefined,
  };
}
