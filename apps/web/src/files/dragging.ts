import { type DragEvent, type HTMLAttributes, useRef } from 'react';
import { parentOf } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { useWindowEvent } from '../ui/hooks.ts';
import type { Entry } from '../worker/types.ts';
import { move } from './edits.tsx';
import { droppedUploads, upload } from './uploads.tsx';

export interface Dragging {
  /** Makes an element drag these entries. */
  source(entries: Entry[]): HTMLAttributes<HTMLElement>;
  /** Makes an element take entries, and files from the visitor's disk, into a folder. */
  target(folder: string): HTMLAttributes<HTMLElement>;
}

const unmark = () => document.querySelector('[data-drop]')?.removeAttribute('data-drop');
const hasFiles = (event: DragEvent) => event.dataTransfer.types.includes('Files');

export function useDragging(enabled: boolean): Dragging {
  const workspace = useWorkspace();
  // Names stay out of the drag's own data, which other programs can read.
  const dragged = useRef<Entry[]>([]);
  useWindowEvent('dragend', () => {
    dragged.current = [];
    unmark();
  });
  if (!enabled) return { source: () => ({}), target: () => ({}) };

  const movable = (folder: string) =>
    dragged.current.length > 0 &&
    dragged.current.every(({ path }) => path !== folder && parentOf(path) !== folder);

  return {
    source: (entries) => ({
      draggable: true,
      onDragStart(event) {
        dragged.current = entries;
        event.dataTransfer.setData('application/x-ffs', 'entries');
        event.dataTransfer.effectAllowed = 'move';
      },
    }),
    target: (folder) => ({
      onDragOver(event) {
        if (event.defaultPrevented || !(hasFiles(event) || movable(folder))) return;
        event.preventDefault();
        if (event.currentTarget.hasAttribute('data-drop')) return;
        unmark();
        event.currentTarget.setAttribute('data-drop', '');
      },
      onDragLeave(event) {
        if (!event.currentTarget.contains(event.relatedTarget as Node | null))
          event.currentTarget.removeAttribute('data-drop');
      },
      onDrop(event) {
        if (event.defaultPrevented) return;
        event.preventDefault();
        unmark();
        const work = hasFiles(event)
          ? droppedUploads(event.dataTransfer).then((uploads) => upload(workspace, folder, uploads))
          : move(workspace, dragged.current, folder);
        dragged.current = [];
        work.catch(workspace.report);
      },
    }),
  };
}
