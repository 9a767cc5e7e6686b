import { CircleAlert, CircleCheck, Info, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../errors.ts';
import { Button, Spinner } from './Button.tsx';
import type { Loaded } from './hooks.ts';
import { NextStepOffer } from './NextStepOffer.tsx';

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  const { title, message, next } = describeError(error);
  return (
    <div className="failure" role="alert">
      <Empty icon={CircleAlert} title={title}>
        <p>{message}</p>
        <NextStepOffer next={next} />
        {onRetry && (
          <Button icon={RotateCw} onClick={onRetry}>
            Try again
          </Button>
        )}
      </Empty>
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }) {
  return (
    <p className="loading" role="status">
      <Spinner />
      {children}
    </p>
  );
}

/** Shows what was loaded, or that it is still loading, or why it failed. */
export function Await<Value>({
  loaded,
  children,
}: {
  loaded: Loaded<Value>;
  children: (value: Value) => ReactNode;
}) {
  if (loaded.error) return <Failure error={loaded.error} onRetry={loaded.reload} />;
  return loaded.value === undefined ? <Loading /> : children(loaded.value);
}

const NOTE_ICONS = { info: Info, good: CircleCheck, warning: TriangleAlert, error: CircleAlert };

interface NoteProps {
  tone?: keyof typeof NOTE_ICONS;
  children: ReactNode;
  action?: ReactNode;
}

export function Note({ tone = 'info', children, action }: NoteProps) {
  const Icon = NOTE_ICONS[tone];
  return (
    <div className={`note ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="note-text">{children}</div>
      {action}
    </div>
  );
}

export function ErrorNote({ error, action }: { error: unknown; action?: ReactNode }) {
  if (!error) return null;
  const { title, message, next } = describeError(error);
  return (
    <Note tone="error" action={action}>
      <strong>{title}.</strong> {message}
      <NextStepOffer next={next} />
    </Note>
  );
}
