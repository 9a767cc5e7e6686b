import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/fields.tsx';

/** Ends a dialog that shows a link. */
export function LinkFooter({ link, onClose }: { link: string; onClose(): void }) {
  return (
    <footer>
      <CopyButton text={link}>Copy link</CopyButton>
      <Button tone="primary" onClick={onClose}>
        Done
      </Button>
    </footer>
  );
}
