import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  tone?: 'plain' | 'primary' | 'danger' | 'quiet';
  busy?: boolean;
}

export function Button({ icon: Icon, tone = 'plain', busy, children, className = '', ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${tone} ${className}`}
      aria-disabled={busy || undefined}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      <span>{children}</span>
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className = '', ...rest }: IconButtonProps) {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

export function Spinner() {
  return <LoaderCircle className="spinner" />;
}
