import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { downloadEntries } from '../files/downloads.ts';
import { ICONS } from '../files/FileIcon.tsx';
import { kindOf } from '../files/kinds.ts';
import { formatBytes } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';

export function NoPreview({ entry, children }: { entry: Entry; children: ReactNode }) {
  const workspace = useWorkspace();
  return (
    <Empty icon={ICONS[kindOf(entry)]} title="No preview">
      <p>{children}</p>
      {entry.kind === 'file' && !entry.special && (
        <Button icon={Download} onClick={() => downloadEntries(workspace, [entry])}>
          Save it ({formatBytes(entry.size)})
        </Button>
      )}
    </Empty>
  );
}
