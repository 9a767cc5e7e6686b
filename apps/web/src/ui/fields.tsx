import { Check, Copy, Eye, EyeOff } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { Button, IconButton } from './Button.tsx';

interface FieldProps extends ComponentProps<'input'> {
  label: string;
  hint?: ReactNode;
  /** Shown at the end of the input. */
  extra?: ReactNode;
}

/** Spell checking and form history are off: both would keep or send what is typed. */
export function Field({ label, hint, extra, ...input }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="field-box">
        <input
          id={id}
          autoComplete="off"
          autoCapitalize="none"
          autoCorrect="off"
          spellCheck={false}
          aria-describedby={hint ? `${id}-hint` : undefined}
          {...input}
        />
        {extra}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function PasswordField(props: FieldProps) {
  const [shown, setShown] = useState(false);
  const toggle = (
    <IconButton
      icon={shown ? EyeOff : Eye}
      label={shown ? 'Hide' : 'Show'}
      onClick={() => setShown(!shown)}
    />
  );
  return <Field type={shown ? 'text' : 'password'} extra={toggle} {...props} />;
}

/** Tells a password manager which store a password belongs to. */
export function AccountField({ account }: { account: string }) {
  return <input type="text" name="username" autoComplete="username" value={account} readOnly hidden />;
}

export function CopyButton({ text, children }: { text: string; children: string }) {
  const [outcome, setOutcome] = useState<'Copied' | 'Not allowed to copy'>();
  async function copy() {
    setOutcome(
      await navigator.clipboard.writeText(text).then(
        () => 'Copied' as const,
        () => 'Not allowed to copy' as const,
      ),
    );
    setTimeout(() => setOutcome(undefined), 2000);
  }
  return (
    <Button icon={outcome === 'Copied' ? Check : Copy} onClick={copy}>
      {outcome ?? children}
    </Button>
  );
}
