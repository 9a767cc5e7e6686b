import { type TouchEvent, useEffect, useRef } from 'react';

const HOLD_MS = 450;
const SLIP_PIXELS = 10;

/** A finger that rests on an element. iOS sends no `contextmenu` event for it; where one comes too, call `fire`. */
export function useLongPress(onPress: () => void) {
  const press = useRef<{ x: number; y: number; timer: number; fired?: boolean }>(undefined);
  const newest = useRef(onPress);
  useEffect(() => {
    newest.current = onPress;
  });
  const cancel = () => clearTimeout(press.current?.timer);
  useEffect(() => () => clearTimeout(press.current?.timer), []);

  function fire() {
    if (press.current?.fired) return;
    if (press.current) press.current.fired = true;
    newest.current();
  }
  function end(event: TouchEvent) {
    cancel();
    // The click that would follow would deselect it again.
    if (press.current?.fired && event.cancelable) event.preventDefault();
    press.current = undefined;
  }
  const handlers = {
    onTouchStart({ touches }: TouchEvent) {
      cancel();
      const { clientX: x, clientY: y } = touches[0];
      press.current = touches.length === 1 ? { x, y, timer: window.setTimeout(fire, HOLD_MS) } : undefined;
    },
    onTouchMove({ touches }: TouchEvent) {
      const { x = 0, y = 0 } = press.current ?? {};
      if (Math.hypot(touches[0].clientX - x, touches[0].clientY - y) > SLIP_PIXELS) cancel();
    },
    onTouchEnd: end,
    onTouchCancel: end,
  };
  return { fire, handlers };
}
