import { useEffect, useState } from 'react';
import { formatAddress } from '../format.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Name } from '../ui/Name.tsx';
import { Note } from '../ui/states.tsx';

/** Tells of changes that a closed tab made to this volume, in a store that may not be this one. */
export function WaitingForAnother() {
  const { api, report } = useWorkspace();
  const [stores, setStores] = useState<string[]>([]);
  useEffect(() => void api.followOtherStores((names) => setStores(names)), [api]);
  return stores.map((store) => (
    <Note
      key={store}
      tone="warning"
      action={<Button onClick={() => api.takeChangesOf(store).catch(report)}>Store them here</Button>}
    >
      <strong>
        Changes for <Name>{formatAddress(store)}</Name> are not stored yet.
      </strong>{' '}
      Store them here only if this is that store, and not a copy of it.
    </Note>
  ));
}
