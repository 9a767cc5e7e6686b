import { useRef } from 'react';
import { fold } from '../fold.ts';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import type { Entry } from '../worker/types.ts';
import type { Selection } from './selection.ts';

const TYPE_AHEAD_MS = 800;

interface Grid {
  element: { current: HTMLElement | null };
  entries: Entry[];
  selection: Selection;
  columns: number;
  /** How many entries fit on the screen. */
  page: number;
  open(entry: Entry): void;
  /** Runs the action with this key on the selection, or opens its menu for `ContextMenu`. */
  act(key: string): void;
}

/** The keyboard of a desktop file manager. It works wherever the focus is, unless a field, dialog or preview has it. */
export function useGridKeys({ element, entries, selection, columns, page, open, act }: Grid): void {
  const typed = useRef({ text: '', time: 0 });
  const { cursor } = selection;

  function destination(key: string): number | undefined {
    const across = columns > 1 ? { ArrowLeft: -1, ArrowRight: 1 } : {};
    const steps: Record<string, number | undefined> = {
      ...across,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -entries.length,
      End: entries.length,
    };
    const step = steps[key];
    if (step === undefined) return undefined;
    if (cursor < 0 && key !== 'End') return 0;
    return Math.max(0, Math.min(entries.length - 1, cursor + step));
  }

  function jump(letter: string, time: number): void {
    const text = (time - typed.current.time < TYPE_AHEAD_MS ? typed.current.text : '') + fold(letter);
    typed.current = { text, time };
    const index = entries.findIndex(({ name }) => fold(name).startsWith(text));
    if (index >= 0) selection.pick(index, 'only');
  }

  useWindowEvent('keydown', (event) => {
    const { key, shiftKey, altKey } = event;
    const command = event.ctrlKey || event.metaKey;
    const grid = element.current;
    if (!grid || grid.closest('[inert]') || isTyping(event) || altKey || event.defaultPrevented) return;
    // These keys press a button, and scroll the list of transfers.
    const target = event.target as Element;
    if (target.matches('button, a, input') && (key === 'Enter' || key === ' ')) return;
    if (target.closest('.transfers') && destination(key) !== undefined) return;
    const index = destination(key);
    if (index !== undefined) selection.pick(index, shiftKey ? 'extend' : command ? 'point' : 'only');
    else if (key === 'Enter' && cursor >= 0) open(entries[cursor]);
    else if (key === ' ') selection.pick(Math.max(cursor, 0), 'toggle');
    else if (key === 'Delete' || (key === 'Backspace' && command)) act('Delete');
    else if (key === 'ContextMenu' || (key === 'F10' && shiftKey)) act('ContextMenu');
    else if (key === 'F2') act(key);
    else if (key.length === 1 && !command && key !== '/' && key !== '?') jump(key, event.timeStamp);
    else return;
    event.preventDefault();
    if (!document.querySelector('dialog[open]')) grid.focus();
  });
}
