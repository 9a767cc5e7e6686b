import type { View } from '../session/route.ts';
import { DeletedView } from './DeletedView.tsx';
import { HealthView } from './HealthView.tsx';
import { HistoryView } from './HistoryView.tsx';
import { ImagesView } from './ImagesView.tsx';
import { SettingsView } from './SettingsView.tsx';
import { SharesView } from './SharesView.tsx';

const VIEWS = {
  history: HistoryView,
  deleted: DeletedView,
  shares: SharesView,
  images: ImagesView,
  health: HealthView,
  settings: SettingsView,
};

/** Every view but the files and the photos. They load together, when the first is opened. */
export default function OtherView({ view }: { view: Exclude<View, 'files' | 'photos'> }) {
  const Shown = VIEWS[view];
  return <Shown />;
}
