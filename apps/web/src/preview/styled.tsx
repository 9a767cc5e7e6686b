import { lazily } from '../ui/lazily.tsx';
import { withoutTerminalCodes } from './text.ts';

// Each needs a large library. Until that is there, or if it cannot be fetched, the text shows plain.

export const Highlighted = lazily(
  () => import('./Highlighted.tsx'),
  ({ text }) => <code>{text}</code>,
);

export const Coloured = lazily(
  () => import('./Coloured.tsx'),
  ({ text }) => withoutTerminalCodes(text),
);
