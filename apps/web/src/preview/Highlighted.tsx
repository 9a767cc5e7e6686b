import { toJsxRuntime } from 'hast-util-to-jsx-runtime';
import { common, createLowlight } from 'lowlight';
import { useMemo } from 'react';
import { Fragment, jsx, jsxs } from 'react/jsx-runtime';

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: 'htm' });

/** Code as React elements: no stored text is ever parsed as HTML. */
export default function Highlighted({ text, language }: { text: string; language: string }) {
  const content = useMemo(
    () =>
      lowlight.registered(language)
        ? toJsxRuntime(lowlight.highlight(language, text), { Fragment, jsx, jsxs })
        : text,
    [text, language],
  );
  return <code>{content}</code>;
}
