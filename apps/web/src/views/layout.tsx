import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount } from '../format.ts';
import { Button } from '../ui/Button.tsx';
import { focusOnMount } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';

const AT_FIRST = 60;

interface Headed {
  title: string;
  lead?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, lead, action, children }: Headed) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the page scrolls, so the keyboard must reach it
    <section ref={focusOnMount} className="page" aria-label={title} tabIndex={0}>
      <div className="stack">
        <header>
          <div>
            <h1 className="title">{title}</h1>
            {lead && <p className="lead">{lead}</p>}
          </div>
          {action}
        </header>
        {children}
      </div>
    </section>
  );
}

export function Card({ title, lead, action, children }: Headed) {
  return (
    <section className="card stack" aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {lead && <p className="lead">{lead}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  );
}

interface ItemProps {
  icon: LucideIcon;
  title: ReactNode;
  detail: ReactNode;
  /** Its buttons. */
  children?: ReactNode;
}

export function Item({ icon: Icon, title, detail, children }: ItemProps) {
  return (
    <li className="item">
      <span className="item-icon">
        <Icon />
      </span>
      <div className="item-text">
        <strong>{title}</strong>
        <small>{detail}</small>
      </div>
      <div className="item-actions">{children}</div>
    </li>
  );
}

interface ListProps<Value> {
  values: Value[];
  className?: string;
  atFirst?: number;
  children(value: Value): ReactNode;
}

/** Shows the start of a list that may have thousands of values, and more on request. */
export function List<Value>({ values, className = 'items', atFirst = AT_FIRST, children }: ListProps<Value>) {
  const [shown, setShown] = useState(atFirst);
  return (
    <>
      <ul className={className}>{values.slice(0, shown).map(children)}</ul>
      {values.length > shown && (
        <Button onClick={() => setShown(Math.max(shown, AT_FIRST) * 5)}>
          Show more ({formatCount(values.length - shown)} left)
        </Button>
      )}
    </>
  );
}

type PathsProps = Pick<ListProps<string>, 'className' | 'atFirst'> & {
  title: string;
  paths: string[];
  open?: boolean;
};

/** A list of paths that folds away under its title. */
export function Paths({ title, paths, open, ...list }: PathsProps) {
  return (
    <details className="paths" open={open}>
      <summary>{title}</summary>
      <List values={paths} {...list}>
        {(path) => (
          <li key={path}>
            <Name>{path}</Name>
          </li>
        )}
      </List>
    </details>
  );
}
