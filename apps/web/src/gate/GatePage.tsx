import type { FormEvent, ReactNode } from 'react';
import { received } from '../photos/received.ts';
import { Logo } from '../ui/Logo.tsx';
import { lazily } from '../ui/lazily.tsx';
import { useObservable } from '../ui/observable.ts';

const ReceivedNote = lazily(() => import('../photos/ReceivedNote.tsx'));

const COLUMNS = 30;
const ROWS = 36;

/** Noise with the outline of a folder in it: what the host sees, and what the password makes of it. */
function paint(canvas: HTMLCanvasElement | null): void {
  const context = canvas?.getContext('2d');
  if (!context) return;
  let seed = 7;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  for (let y = 0; y < ROWS; y++) {
    for (let x = 0; x < COLUMNS; x++) {
      const body = x >= 7 && x < 23 && y >= 14 && y < 24;
      const tab = x >= 7 && x < 13 + (y - 12) && y >= 12 && y < 14;
      const dissolved = random() < ((x - 15) / 9) ** 3;
      const stray = x > 20 && Math.abs(y - 17) < 7 && random() < (COLUMNS - x) / 40;
      const [hue, light] = [random(), random()];
      context.fillStyle =
        ((body || tab) && !dissolved) || stray
          ? `hsl(${34 + hue * 10} 96% ${(tab ? 56 : 66) + light * 7}%)`
          : `hsl(${165 + hue * 28} 62% ${11 + light ** 2 * 13}%)`;
      context.fillRect(x, y, 1, 1);
    }
  }
}

interface GatePageProps {
  title: string;
  /** Makes the page a form. */
  onSubmit?(form: FormData): void;
  children: ReactNode;
}

/** The frame of every screen that comes before the files. */
export function GatePage({ title, onSubmit, children }: GatePageProps) {
  const sent = useObservable(received);
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget));
  }
  return (
    <main className="gate">
      <div className="gate-side">
        <Logo />
        {/* POST, so that even a form sent by accident would put no password in an address. */}
        <form key={title} className="stack" method="post" onSubmit={submit}>
          <h1>{title}</h1>
          {sent.length > 0 && <ReceivedNote batches={sent} />}
          {children}
        </form>
        <p className="hint">Files are decrypted in this browser. Your password is never sent anywhere.</p>
      </div>
      <div className="gate-art" aria-hidden>
        <canvas ref={paint} width={COLUMNS} height={ROWS} />
      </div>
    </main>
  );
}
