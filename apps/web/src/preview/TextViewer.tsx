import { ExternalLink } from 'lucide-react';
import { useCallback, useState } from 'react';
import { extensionOf, kindOf, mediaTypeOf } from '../files/kinds.ts';
import { formatBytes } from '../format.ts';
import { useKeptScroll } from '../shell/kept-scroll.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { canStream } from '../streams/addresses.ts';
import { fileContent, readBlob } from '../streams/read.ts';
import { Button } from '../ui/Button.tsx';
import { useLoad } from '../ui/hooks.ts';
import { lazily } from '../ui/lazily.tsx';
import { Await, Note } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { NoPreview } from './NoPreview.tsx';
import { openAsPage } from './page-tab.ts';
import { Coloured, Highlighted } from './styled.tsx';
import { decodeText, hasColourCodes } from './text.ts';

const Markdown = lazily(
  () => import('./Markdown.tsx'),
  ({ text }) => <pre>{text}</pre>,
);

const TEXT_BYTES = 512 << 10;
/** Longer text is shown plain, since parsing it would freeze the page. */
const STYLED_CHARACTERS = 150_000;

function PageButton({ entry }: { entry: Entry }) {
  const { session, report } = useWorkspace();
  return (
    useLoad(canStream).value && (
      <Button icon={ExternalLink} onClick={() => openAsPage(session, entry).catch(report)}>
        View as a page, without scripts
      </Button>
    )
  );
}

function Reader({ entry, text }: { entry: Entry; text: string }) {
  const keepScroll = useKeptScroll(JSON.stringify(['reading', entry.path, entry.at]));
  const ref = useCallback(
    (reader: HTMLElement | null) => {
      // The keys scroll it at once, unless they are in use on a button.
      if (document.activeElement?.matches('body, .preview')) reader?.focus();
      return keepScroll(reader);
    },
    [keepScroll],
  );
  const kind = text.length <= STYLED_CHARACTERS ? kindOf(entry) : 'text';
  const lines = () => {
    if (kind === 'code') return <Highlighted text={text} language={extensionOf(entry.name)} />;
    return hasColourCodes(text) ? <Coloured text={text} /> : text;
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the text scrolls, so the keyboard must reach it
    <div ref={ref} className="reader" tabIndex={0}>
      <article className={kind === 'markdown' ? 'prose' : kind}>
        {entry.size > TEXT_BYTES && <Note>Only the first {formatBytes(TEXT_BYTES)} are shown.</Note>}
        {mediaTypeOf(entry.name) === 'text/html' && <PageButton entry={entry} />}
        {kind === 'markdown' ? <Markdown text={text} place={entry} /> : <pre>{lines()}</pre>}
      </article>
    </div>
  );
}

export function TextViewer({ entry }: { entry: Entry }) {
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
  return (
    <Await loaded={loaded}>
      {({ text }) =>
        text === undefined ? (
          <NoPreview entry={entry}>FFS cannot show this kind of file.</NoPreview>
        ) : (
          <Reader entry={first} text={text} />
        )
      }
    </Await>
  );
}
