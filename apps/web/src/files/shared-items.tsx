import type { ShareInfo } from '@ffs/core';
import { Link } from 'lucide-react';
import { createContext, type ReactNode, useCallback, useContext } from 'react';
import { useVolume, useWorkspace } from '../shell/workspace.ts';

const SharesContext = createContext<ShareInfo[] | undefined>(undefined);

/** Loads the volume's links once for all the marks inside it. */
export function SharedItems({ children }: { children: ReactNode }) {
  const { api, session } = useWorkspace();
  const { has } = session.facts;
  const { value } = useVolume(useCallback(async () => (has.shares ? api.shares() : []), [api, has]));
  return <SharesContext value={value}>{children}</SharesContext>;
}

export function SharedMark({ path, at }: { path: string; at?: string }) {
  const shares = useContext(SharesContext)?.filter((share) => share.path === path);
  if (!shares?.length || at !== undefined) return null;
  const label = shares.some(({ follow }) => follow) ? 'Shared, with later changes' : 'Shared as it once was';
  return (
    <span className="shared-mark" role="img" aria-label={label} title={label}>
      <Link />
    </span>
  );
}
