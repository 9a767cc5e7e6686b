import type { NextStep } from '@ffs/core';
import { CircleAlert, CircleCheck, Info, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../errors.ts';
import { Button, Spinner } from './Button.tsx';
import { CopyButton } from './fields.tsx';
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

/** A message and what can be done about it. */
export function Explanation({
  message,
  next,
  children,
}: {
  message: string;
  next?: NextStep;
  children?: ReactNode;
}) {
  const [text, rule] = next === 'add-rule' ? message.split('\n\n') : [message];
  return (
    <>
      {text}
      {children}
      {rule && (
        <div className="rule">
          <pre>{rule}</pre>
          <CopyButton text={rule}>Copy the rule</CopyButton>
        </div>
      )}
      <NextStepOffer next={next} />
    </>
  );
}

export function ErrorNote({ error, action }: { error: unknown; action?: ReactNode }) {
  if (!error) return null;
  const { title, message, next } = describeError(error);
  return (
    <Note tone="error" action={action}>
      <strong>{title}.</strong> <Explanation message={message} next={next} />
    </Note>
  );
}
