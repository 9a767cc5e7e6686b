const REPEATABLE = '[data-repeats], input, textarea, select, label';

/**
 * A double click on a button counts once. Its second click would repeat the action, or hit whatever the first
 * has uncovered. Controls that are meant to be pressed in quick succession carry `data-repeats`.
 */
export function ignoreSecondClicks(): void {
  let first: Element | undefined;
  const guard = (event: MouseEvent) => {
    const target = event.target as Element;
    if (event.detail <= 1) {
      if (event.type === 'click') first = target;
      return;
    }
    const isRepeat = first?.closest(REPEATABLE) && target.closest(REPEATABLE);
    const hasActed = first && (!first.isConnected || first.closest('button, a'));
    if (isRepeat || !(hasActed || target.closest('button, a'))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ['mousedown', 'click', 'dblclick'] as const) window.addEventListener(type, guard, true);
}
