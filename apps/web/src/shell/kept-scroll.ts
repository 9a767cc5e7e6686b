import { useCallback } from 'react';
import { useWorkspace } from './workspace.ts';

const TAKING_OVER = ['wheel', 'pointerdown', 'keydown'];

/** A `ref` for an element that scrolls. It goes back to where it was the last time that it showed `place`. */
export function useKeptScroll(place: string): (element: HTMLElement | null) => (() => void) | undefined {
  const { places } = useWorkspace().session;
  return useCallback(
    (element) => {
      if (!element) return undefined;
      const top = places.scroll(place);
      const restoring = new AbortController();
      // The content arrives in parts, and may not be long enough yet.
      const restore = () => {
        element.scrollTop = top;
        if (Math.abs(element.scrollTop - top) < 1) restoring.abort();
      };
      const growth = new MutationObserver(restore);
      growth.observe(element, { subtree: true, childList: true, attributes: true });
      restoring.signal.onabort = () => growth.disconnect();
      const options = { signal: restoring.signal, capture: true, passive: true };
      for (const type of TAKING_OVER) window.addEventListener(type, () => restoring.abort(), options);
      restore();

      const remember = () => restoring.signal.aborted && places.setScroll(place, element.scrollTop);
      element.addEventListener('scroll', remember);
      return () => {
        restoring.abort();
        element.removeEventListener('scroll', remember);
      };
    },
    [places, place],
  );
}
