import { useCallback } from 'react';
import { kindOf, mediaTypeOf } from '../files/kinds.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { useLoad } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { Await } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { MediaViewer } from './MediaViewer.tsx';
import { NoPreview } from './NoPreview.tsx';
import { TextViewer } from './TextViewer.tsx';

function LinkViewer({ entry }: { entry: Entry }) {
  const { api, router } = useWorkspace();
  const { path, at } = entry;
  const loaded = useLoad(
    useCallback(async () => ({ target: await api.follow({ path, at }) }), [api, path, at]),
  );
  return (
    <Await loaded={loaded}>
      {({ target }) =>
        target?.kind === 'file' ? (
          <Viewer entry={target} />
        ) : (
          <NoPreview entry={entry}>
            This is a symbolic link to <Name>{entry.target ?? ''}</Name>
            {target ? (
              <Button tone="quiet" onClick={() => router.go({ view: 'files', path: target.path, at })}>
                Open the folder
              </Button>
            ) : (
              ', which leads to nothing here.'
            )}
          </NoPreview>
        )
      }
    </Await>
  );
}

/** Shows one file. Its key must change when the file does; a new `entry` object alone does not restart playback. */
export function Viewer({ entry }: { entry: Entry }) {
  const kind = kindOf(entry);
  const type = mediaTypeOf(entry.name);
  if (kind === 'link') return <LinkViewer entry={entry} />;
  if (entry.special) {
    return (
      <NoPreview entry={entry}>
        This is a {entry.special.type.replace('-', ' ')}. It has no contents.
      </NoPreview>
    );
  }
  if (entry.size === 0) return <NoPreview entry={entry}>This file is empty.</NoPreview>;
  if (kind === 'pdf' && !navigator.pdfViewerEnabled) {
    return <NoPreview entry={entry}>This browser has no PDF viewer of its own.</NoPreview>;
  }
  if (kind === 'archive' || kind === 'document') {
    return <NoPreview entry={entry}>FFS cannot show this kind of file.</NoPreview>;
  }
  return type && kind !== 'code' ? <MediaViewer entry={entry} type={type} /> : <TextViewer entry={entry} />;
}
