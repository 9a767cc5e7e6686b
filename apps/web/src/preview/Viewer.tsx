import { Download, ExternalLink, Music } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useCallback, useState } from 'react';
import { downloadEntries } from '../files/actions.tsx';
import { ICONS } from '../files/FileIcon.tsx';
import { extensionOf, kindOf, mediaTypeOf } from '../files/kinds.ts';
import { formatBytes } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { canStream } from '../streams/addresses.ts';
import { Pacer } from '../streams/pacer.ts';
import { fileContent, previewAddress, readBlob } from '../streams/read.ts';
import { Button } from '../ui/Button.tsx';
import { useLoad } from '../ui/hooks.ts';
import { Name, visible } from '../ui/Name.tsx';
import { Await, Empty, Failure, Loading, Note } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { decodeText } from './text.ts';

const Highlighted = lazy(() => import('./Highlighted.tsx'));
const Markdown = lazy(() => import('./Markdown.tsx'));

const TEXT_BYTES = 512 << 10;
/** Longer text is shown plain, since parsing it would freeze the page. */
const STYLED_CHARACTERS = 150_000;

function NoPreview({ entry, children }: { entry: Entry; children: ReactNode }) {
  const workspace = useWorkspace();
  return (
    <Empty icon={ICONS[kindOf(entry)]} title="No preview">
      <p>{children}</p>
      {entry.kind === 'file' && (
        <Button icon={Download} onClick={() => downloadEntries(workspace, [entry])}>
          Save it ({formatBytes(entry.size)})
        </Button>
      )}
    </Empty>
  );
}

function Picture({ url, name, onError }: { url: string; name: string; onError(): void }) {
  const [loaded, setLoaded] = useState(false);
  return (
    <div className="picture">
      {!loaded && <Loading />}
      <img src={url} alt={name} hidden={!loaded} onLoad={() => setLoaded(true)} onError={onError} />
    </div>
  );
}

function MediaViewer({ entry, type }: { entry: Entry; type: string }) {
  const { api } = useWorkspace();
  const [first] = useState(entry);
  const [failure, setFailure] = useState<unknown>();
  const [unplayable, setUnplayable] = useState(false);
  const [pacer] = useState(() => new Pacer());
  const address = useLoad(
    useCallback(
      (signal) => previewAddress(api, first, type, signal, { onError: setFailure, pacer }),
      [api, first, type, pacer],
    ),
  );
  const name = visible(entry.name);
  const onError = () => setUnplayable(true);
  const player = { ref: pacer.watch, controls: true, autoPlay: true, 'aria-label': name, onError };
  if (failure) return <Failure error={failure} />;
  if (unplayable) return <NoPreview entry={entry}>This browser cannot read this format.</NoPreview>;
  return (
    <Await loaded={address}>
      {(url) => {
        if (type.startsWith('image/')) return <Picture url={url} name={name} onError={onError} />;
        if (type.startsWith('video/')) return <video src={url} playsInline {...player} />;
        if (type === 'application/pdf') return <iframe src={url} title={name} />;
        return (
          <Empty icon={Music} title={name}>
            <audio src={url} {...player} />
          </Empty>
        );
      }}
    </Await>
  );
}

/** A stored web page in a tab of its own, where the service worker's headers keep it from running or loading anything. */
function PageLink({ entry }: { entry: Entry }) {
  const { api } = useWorkspace();
  const { value: url } = useLoad(
    useCallback(
      async (signal) =>
        (await canStream()) ? previewAddress(api, entry, 'text/html; charset=utf-8', signal) : undefined,
      [api, entry],
    ),
  );
  return (
    url && (
      <a className="button plain" href={url} target="_blank" rel="noreferrer">
        <ExternalLink /> View as a page, without scripts
      </a>
    )
  );
}

function TextViewer({ entry }: { entry: Entry }) {
  const { api } = useWorkspace();
  const [first] = useState(entry);
  const loaded = useLoad(
    useCallback(
      async (signal) => {
        const content = fileContent(first, { start: 0, end: Math.min(first.size, TEXT_BYTES) });
        const blob = await readBlob(api, content, 'application/octet-stream', { signal });
        return { text: decodeText(new Uint8Array(await blob.arrayBuffer())) };
      },
      [api, first],
    ),
  );
  const kind = kindOf(entry);
  return (
    <Await loaded={loaded}>
      {({ text }) => {
        if (text === undefined)
          return <NoPreview entry={entry}>FFS cannot show this kind of file.</NoPreview>;
        const styled = text.length <= STYLED_CHARACTERS;
        const plain = <pre>{text}</pre>;
        return (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the text scrolls, so the keyboard must reach it
          <div className="reader" tabIndex={0}>
            <article className={kind === 'markdown' && styled ? 'prose' : kind}>
              {entry.size > TEXT_BYTES && <Note>Only the first {formatBytes(TEXT_BYTES)} are shown.</Note>}
              {mediaTypeOf(entry.name) === 'text/html' && <PageLink entry={first} />}
              <Suspense fallback={kind === 'code' ? plain : <Loading />}>
                {styled && kind === 'markdown' && <Markdown text={text} place={first} />}
                {styled && kind === 'code' && (
                  <pre>
                    <Highlighted text={text} language={extensionOf(entry.name)} />
                  </pre>
                )}
              </Suspense>
              {!(styled && (kind === 'markdown' || kind === 'code')) && plain}
            </article>
          </div>
        );
      }}
    </Await>
  );
}

/** Shows one file. Its key must change when the file does; a new `entry` object alone does not restart playback. */
export function Viewer({ entry }: { entry: Entry }) {
  const kind = kindOf(entry);
  const type = mediaTypeOf(entry.name);
  if (kind === 'link') {
    return (
      <NoPreview entry={entry}>
        This is a symbolic link to <Name>{entry.target ?? ''}</Name>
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
