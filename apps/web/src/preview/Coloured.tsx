import Anser from 'anser';
import { useMemo } from 'react';
import { withoutTerminalCodes } from './text.ts';

/** A terminal's output. Its named colours become the theme's, so that they read on a light or a dark page. */
export default function Coloured({ text }: { text: string }) {
  return useMemo(() => {
    const colourCodesOnly = withoutTerminalCodes(text, { keepColours: true });
    return Anser.ansiToJson(colourCodesOnly, { use_classes: true, remove_empty: true }).map(
      ({ content, fg, bg, decorations }, index) => (
        <span key={index} data-ink={fg ?? bg ?? undefined} data-style={decorations.join(' ') || undefined}>
          {content}
        </span>
      ),
    );
  }, [text]);
}
