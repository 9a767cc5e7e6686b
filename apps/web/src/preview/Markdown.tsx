import { type MouseEvent, type ReactNode, useCallback, useMemo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeSlug from 'rehype-slug';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import { mediaTypeOf } from '../files/kinds.ts';
import { goTo } from '../files/opening.ts';
import { resolveReference } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { previewAddress } from '../streams/read.ts';
import { useLoad } from '../ui/hooks.ts';
import type { Place } from '../worker/types.ts';
import { Highlighted } from './styled.tsx';

/** Keeps the text's ids apart from the app's own. Footnotes have it already. */
const ID_PREFIX = 'user-content-';

/** Scrolls to a heading or footnote. Following the link itself would change the page's address, which names the store. */
function jump(event: MouseEvent<HTMLElement>, fragment: string): void {
  const wanted = [fragment, ID_PREFIX + fragment.toLowerCase()];
  const marked = event.currentTarget.closest('article')?.querySelectorAll<HTMLElement>('[id]') ?? [];
  const target = [...marked].find(
    ({ id }) => wanted.includes(id) || wanted.includes(encodeURI(id).toLowerCase()),
  );
  target?.scrollIntoView();
  target?.setAttribute('tabindex', '-1');
  target?.focus({ preventScroll: true });
}

/** Only pictures from the volume are shown. One from the web would tell its host who is reading. */
function StoredPicture({ path, at, alt }: { path: string | undefined; at?: string; alt: string }) {
  const { api } = useWorkspace();
  const { value: url } = useLoad(
    useCallback(
      async (signal) => {
        const entry = path === undefined ? undefined : await api.follow({ path, at });
        const type = entry?.kind === 'file' ? mediaTypeOf(entry.name) : undefined;
        return entry && type?.startsWith('image/') ? previewAddress(api, entry, type, signal) : undefined;
      },
      [api, path, at],
    ),
  );
  return url ? <img src={url} alt={alt} loading="lazy" /> : <em className="absent">{alt || 'Picture'}</em>;
}

function StoredLink({ path, at, children }: Place & { children: ReactNode }) {
  const workspace = useWorkspace();
  async function open() {
    if (!(await goTo(workspace, { path, at })))
      workspace.toast.set({ text: `${path} is not in this volume.` });
  }
  return (
    <button type="button" className="link" onClick={() => open().catch(workspace.report)}>
      {children}
    </button>
  );
}

function componentsFor({ path: own, at }: Place): Components {
  return {
    img: ({ src = '', alt = '' }) => <StoredPicture path={resolveReference(own, src)} at={at} alt={alt} />,
    a({ href = '', id, children }) {
      if (href.startsWith('#')) {
        return (
          <button type="button" id={id} className="link" onClick={(event) => jump(event, href.slice(1))}>
            {children}
          </button>
        );
      }
      const path = resolveReference(own, href);
      if (path !== undefined) {
        return (
          <StoredLink path={path} at={at}>
            {children}
          </StoredLink>
        );
      }
      if (!/^(https?|mailto):/i.test(href)) return children;
      return (
        <a href={href} target="_blank" rel="noreferrer">
          {children}
        </a>
      );
    },
    code({ className = '', children }) {
      const language = /language-(\S+)/.exec(className)?.[1];
      return language ? (
        <Highlighted text={String(children ?? '')} language={language} />
      ) : (
        <code>{children}</code>
      );
    },
    table: ({ children }) => (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, so the keyboard must reach it
      <div className="wide" tabIndex={0}>
        <table>{children}</table>
      </div>
    ),
    input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked} disabled />,
  };
}

/** HTML in the text is shown as text, and front matter is left out. */
export default function Markdown({ text, place }: { text: string; place: Place }) {
  return useMemo(
    () => (
      <ReactMarkdown
        remarkPlugins={[remarkGfm, [remarkFrontmatter, ['yaml', 'toml']]]}
        rehypePlugins={[[rehypeSlug, { prefix: ID_PREFIX }]]}
        components={componentsFor(place)}
      >
        {text}
      </ReactMarkdown>
    ),
    [text, place],
  );
}
