import { Dialog } from '../ui/Dialog.tsx';

const SHORTCUTS: [keys: string[], effect: string][] = [
  [['↑', '↓', 'Home', 'End'], 'Move; with Shift, select a run'],
  [['a–z'], 'Jump to a name'],
  [['Space'], 'Select or deselect'],
  [['Ctrl A'], 'Select all'],
  [['Enter'], 'Open'],
  [['Backspace'], 'Go up one folder'],
  [['←', '→'], 'Previous and next in a preview'],
  [['z', 'i', 's'], 'Zoom, details and slideshow in Photos'],
  [['Shift F10'], 'All actions'],
  [['F2'], 'Rename'],
  [['Delete'], 'Delete'],
  [['Ctrl Z'], 'Undo, step by step'],
  [['/'], 'Search'],
  [['Esc'], 'Close, or clear the selection'],
];

export default function ShortcutsDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="facts">
        {SHORTCUTS.map(([keys, effect]) => (
          <div key={effect}>
            <dt>{effect}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
