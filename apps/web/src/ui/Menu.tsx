import type { LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, useLayoutEffect } from 'react';
import { useModal } from './Dialog.tsx';
import { Name } from './Name.tsx';

const MARGIN = 8;

export interface Action {
  label: string;
  icon: LucideIcon;
  run(): void;
  /** The `KeyboardEvent.key` that runs it. */
  key?: string;
  danger?: boolean;
}

export interface Point {
  x: number;
  y: number;
}

export function pointBelow(element: Element): Point {
  const { left, bottom } = element.getBoundingClientRect();
  return { x: left, y: bottom + 4 };
}

interface MenuProps {
  label: string;
  actions: Action[];
  point: Point;
  onClose(): void;
}

/** A menu at a point; on a phone the style sheet makes it a sheet at the bottom. */
export function Menu({ label, actions, point, onClose }: MenuProps) {
  const ref = useModal();
  useLayoutEffect(() => {
    const menu = ref.current as HTMLDialogElement;
    const fit = (at: number, size: number, room: number) =>
      Math.max(MARGIN, Math.min(at, room - size - MARGIN));
    menu.style.setProperty('--x', `${fit(point.x, menu.offsetWidth, innerWidth)}px`);
    menu.style.setProperty('--y', `${fit(point.y, menu.offsetHeight, innerHeight)}px`);
  }, [ref, point]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const items = [...event.currentTarget.querySelectorAll('button')];
    const at = items.indexOf(document.activeElement as HTMLButtonElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items.at(next)?.focus();
  }

  function closeOnBackdrop(event: MouseEvent) {
    event.preventDefault();
    if (event.target === event.currentTarget) onClose();
  }

  return (
    <dialog
      ref={ref}
      className="menu"
      aria-label={label}
      onClose={onClose}
      onKeyDown={onKeyDown}
      onClick={closeOnBackdrop}
      onContextMenu={closeOnBackdrop}
    >
      <p aria-hidden>
        <Name>{label}</Name>
      </p>
      <div role="menu" aria-label={label}>
        {actions.map(({ label, icon: Icon, run, key, danger }) => (
          <button
            key={label}
            type="button"
            role="menuitem"
            className={danger ? 'danger' : undefined}
            aria-keyshortcuts={key}
            onClick={() => {
              onClose();
              run();
            }}
          >
            <Icon />
            {label}
            {key && <kbd aria-hidden>{key}</kbd>}
          </button>
        ))}
      </div>
    </dialog>
  );
}
