import {
  Activity,
  Cloud,
  Folder,
  Grid3x3,
  HardDrive,
  History,
  Images,
  Link,
  type LucideIcon,
  Settings,
  Trash2,
} from 'lucide-react';
import { formatBytes } from '../format.ts';
import type { View } from '../session/route.ts';
import { Spinner } from '../ui/Button.tsx';
import { Logo } from '../ui/Logo.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { useMounts } from './mounts.ts';
import { useRoute, useWorkspace } from './workspace.ts';

export function Sidebar() {
  const { router, session, upkeep } = useWorkspace();
  const { format, address, writable, has } = session.facts;
  const route = useRoute();
  const { running } = useObservable(upkeep);
  const mounts = useMounts();
  const places: [View, string, LucideIcon, boolean][] = [
    ['files', 'Files', Folder, true],
    ['photos', 'Photos', Images, format === 'native' || session.isAlbum],
    ['history', 'History', History, has.history],
    ['deleted', 'Deleted', Trash2, has.history],
    ['shares', 'Shared', Link, has.shares],
    ['images', 'Images', Grid3x3, format !== 'share'],
    ['health', 'Health', Activity, format !== 'share'],
    ['settings', 'Settings', Settings, true],
  ];
  const kind = { native: 'Volume', classic: 'Classic volume', share: 'Shared with you' }[format];
  return (
    <nav className="sidebar" aria-label="Views">
      <Logo />
      <ul>
        {places.map(
          ([view, label, Icon, offered]) =>
            offered && (
              <li key={view}>
                <button
                  type="button"
                  aria-current={route.view === view ? 'page' : undefined}
                  onClick={() => router.go({ view, path: '/' })}
                >
                  {view === 'health' && running ? <Spinner /> : <Icon />}
                  {label}
                </button>
              </li>
            ),
        )}
      </ul>
      <div className="sidebar-foot">
        {mounts.map(({ mountPoint, pendingBytes }) => (
          <div key={mountPoint} className="whereabouts" title={mountPoint}>
            <HardDrive />
            <strong>{pendingBytes > 0 ? `${formatBytes(pendingBytes)} to upload` : 'Mounted'}</strong>
            <Name>{mountPoint}</Name>
          </div>
        ))}
        <div className="whereabouts" title={address}>
          <Cloud />
          <strong>{writable || format === 'share' ? kind : `${kind}, read-only`}</strong>
          <Name>{address}</Name>
        </div>
      </div>
    </nav>
  );
}
