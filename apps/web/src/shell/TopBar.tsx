import { LockKeyhole, RefreshCw, Search, X } from 'lucide-react';
import { useRef } from 'react';
import { StepsIndicator } from '../steps/RecentChanges.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { isTyping, useAttempt, useWindowEvent } from '../ui/hooks.ts';
import { Logo } from '../ui/Logo.tsx';
import { lookForChanges } from './background.ts';
import { useRoute, useWorkspace } from './workspace.ts';

function SearchBox() {
  const { router } = useWorkspace();
  const { view, path, at, query } = useRoute();
  const input = useRef<HTMLInputElement>(null);
  useWindowEvent('keydown', (event) => {
    if (event.key !== '/' || isTyping(event) || router.get().preview !== undefined) return;
    event.preventDefault();
    input.current?.focus();
  });

  function search(text: string) {
    const folder = { view: 'files', path: view === 'files' ? path : '/', at } as const;
    if (text === '') router.replace(folder);
    else if (query === undefined) router.go({ ...folder, query: text });
    else router.replace({ ...folder, query: text });
  }

  return (
    <search className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search by name"
        placeholder="Search all files"
        autoComplete="off"
        spellCheck={false}
        value={query ?? ''}
        onChange={(event) => search(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape' && !query) event.currentTarget.blur();
          if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
          event.preventDefault();
          document.querySelector<HTMLElement>('[role=grid]')?.focus();
        }}
      />
      {query ? (
        <IconButton icon={X} label="Clear the search" onClick={() => search('')} />
      ) : (
        <kbd aria-hidden>/</kbd>
      )}
    </search>
  );
}

export function TopBar({ onLock }: { onLock?: () => void }) {
  const workspace = useWorkspace();
  const { busy, attempt } = useAttempt();
  const refresh = () =>
    attempt(() => lookForChanges(workspace).then(() => workspace.changed(), workspace.report));
  return (
    <header className="top-bar">
      <Logo />
      <SearchBox />
      <StepsIndicator />
      {workspace.session.target.source.kind !== 'folder' && (
        <IconButton
          icon={RefreshCw}
          label="Look for changes"
          className={busy ? 'turning' : ''}
          onClick={refresh}
        />
      )}
      {onLock && (
        <Button icon={LockKeyhole} className="compact" onClick={onLock}>
          Lock
        </Button>
      )}
    </header>
  );
}
