import { ChevronRight } from 'lucide-react';
import { useWorkspace } from '../shell/workspace.ts';
import { FittedName } from '../ui/Name.tsx';
import type { Dragging } from './dragging.ts';
import { topName } from './opening.ts';

interface BreadcrumbsProps {
  label: string;
  path: string;
  onOpen(path: string): void;
  dragging?: Dragging;
}

/** Keeps the open folder's name in view, also when the phone is turned. */
function showEnd(list: HTMLElement | null) {
  if (!list) return undefined;
  const observer = new ResizeObserver(() => list.scrollTo({ left: list.scrollWidth }));
  observer.observe(list);
  return () => observer.disconnect();
}

export function Breadcrumbs({ label, path, onOpen, dragging }: BreadcrumbsProps) {
  const names = path.split('/').filter(Boolean);
  const crumbs = [topName(useWorkspace()), ...names].map((name, depth) => ({
    name,
    path: `/${names.slice(0, depth).join('/')}`,
  }));
  return (
    <nav className="breadcrumbs" aria-label={label}>
      <ol key={path} ref={showEnd}>
        {crumbs.map((crumb) => (
          <li key={crumb.path}>
            {crumb.path !== '/' && <ChevronRight />}
            <button
              type="button"
              aria-current={crumb.path === path ? 'location' : undefined}
              onClick={() => onOpen(crumb.path)}
              {...dragging?.target(crumb.path)}
            >
              <FittedName>{crumb.name}</FittedName>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
