import { lazy, type ReactNode, Suspense, useCallback, useMemo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { mediaTypeOf } from '../files/kinds.ts';
import { parentOf, resolveReference } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { previewAddress } from '../streams/read.ts';
import { useLoad } from '../ui/hooks.ts';
import type { Place } from '../worker/types.ts';

const Highlighted = lazy(() => import('./Highlighted.tsx'));

/** Only pictures from the volume are shown. One from the web would tell its host who is reading. */
function StoredPicture({ path, at, alt }: { path: string | undefined; at?: string; alt: string }) {
  const { api } = useWorkspace();
  const { value: url } = useLoad(
    useCallback(
      async (signal) => {
        const entry = path === undefined ? undefined : await api.stat({ path, at });
        const type = entry?.kind === 'file' ? mediaTypeOf(entry.name) : undefined;
        return entry && type?.startsWith('image/') ? previewAddress(api, entry, type, signal) : undefined;
      },
      [api, path, at],
    ),
  );
  return url ? <img src={url} alt={alt} loading="lazy" /> : <em className="absent">{alt || 'Picture'}</em>;
}

function StoredLink({ path, at, children }: Place & { children: ReactNode }) {
  const { api, router, toast, report } = useWorkspace();
  async function open() {
    const entry = await api.stat({ path, at });
    if (!entry) toast.set({ text: `${path} is not in this volume.` });
    else if (entry.kind === 'directory') router.go({ view: 'files', path, at });
    else router.go({ view: 'files', path: parentOf(path), at, preview: path });
  }
  return (
    <button type="button" className="link" onClick={() => open().catch(report)}>
      {children}
    </button>
  );
}

function componentsFor({ path: own, at }: Place): Components {
  return {
    img: ({ src = '', alt = '' }) => <StoredPicture path={resolveReference(own, src)} at={at} alt={alt} />,
    a({ href = '', children }) {
      const path = resolveReference(own, href);
      if (path !== undefined) {
        return (
          <StoredLink path={path} at={at}>
            {children}
          </StoredLink>
        );
      }
      // A fragment would change the page's own address, which names the store.
      if (!/^(https?|mailto):/i.test(href)) return children;
      return (
        <a href={href} target="_blank" rel="noreferrer">
          {children}
        </a>
      );
    },
    code({ className = '', children }) {
      const plain = <code>{children}</code>;
      const language = /language-(\S+)/.exec(className)?.[1];
      if (!language) return plain;
      return (
        <Suspense fallback={plain}>
          <Highlighted text={String(children ?? '')} language={language} />
        </Suspense>
      );
    },
    input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  };
}

/** HTML in the text is shown as text. */
export default function Markdown({ text, place }: { text: string; place: Place }) {
  return useMemo(
    () => (
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={componentsFor(place)}>
        {text}
      </ReactMarkdown>
    ),
    [text, place],
  );
}
