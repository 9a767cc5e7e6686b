import { ChevronRight } from 'lucide-react';
import { Name } from '../ui/Name.tsx';
import type { Dragging } from './dragging.ts';

interface BreadcrumbsProps {
  label: string;
  path: string;
  onOpen(path: string): void;
  dragging?: Dragging;
}

const showEnd = (list: HTMLElement | null) => void list?.scrollTo({ left: list.scrollWidth });

export function Breadcrumbs({ label, path, onOpen, dragging }: BreadcrumbsProps) {
  const names = path.split('/').filter(Boolean);
  const crumbs = ['Files', ...names].map((name, depth) => ({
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
              <Name>{crumb.name}</Name>
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
