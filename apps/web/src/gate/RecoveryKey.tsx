import { Download } from 'lucide-react';
import { saveBlob } from '../streams/download.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/fields.tsx';

export function RecoveryKey({ recoveryKey, account }: { recoveryKey: string; account: string }) {
  const text = `FFS recovery key for ${account}\n\n${recoveryKey}\n\nType it in place of the password.\n`;
  return (
    <>
      <p className="lead">
        It opens the volume in place of any password. Print it or write it down, and keep it away from this
        computer. Without a password or this key, nobody can get the files back.
      </p>
      <code className="recovery-key">{recoveryKey}</code>
      <div className="buttons">
        <CopyButton text={recoveryKey}>Copy</CopyButton>
        <Button
          icon={Download}
          onClick={() => saveBlob(new Blob([text], { type: 'text/plain' }), 'FFS recovery key.txt')}
        >
          Save as a file
        </Button>
      </div>
    </>
  );
}
