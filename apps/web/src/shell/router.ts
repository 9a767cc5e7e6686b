import type { Places } from '../session/places.ts';
import type { Route, View } from '../session/route.ts';
import { Observable } from '../ui/observable.ts';

/** Marks the history entry that a dialog or menu adds, so that Back closes that and stays on the page. */
const SHEET = '+';

const isSame = (a: Route | undefined, b: Route) => JSON.stringify(a) === JSON.stringify(b);

/** Browsers write their history to disk, so an entry holds only a random key. `Places` has the names behind it. */
export class Router extends Observable<Route> {
  private readonly places: Places;
  private readonly home: Route;
  /** The state of the current history entry. */
  private entry: string;
  private leaving = false;

  constructor(places: Places, closed: AbortSignal, first: View) {
    super({ view: first, path: '/' });
    this.home = this.get();
    this.places = places;
    this.entry = this.arrive();
    window.addEventListener('popstate', () => this.onPop(), { signal: closed });
  }

  go(route: Route): void {
    if (isSame(this.get(), route)) return;
    const key = crypto.randomUUID();
    this.places.setVisit(key, { route, from: this.get() });
    history[this.onSheet ? 'replaceState' : 'pushState'](key, '');
    this.entry = key;
    this.set(route);
  }

  replace(route: Route): void {
    this.places.setVisit(this.key, { ...this.places.visit(this.key), route });
    this.set(route);
  }

  /** Leaves a preview or a search by the way it was entered, so that "back" does not reopen it. */
  leave(route: Route): void {
    if (this.leaving) return;
    this.leaving = isSame(this.places.visit(this.key)?.from, route);
    if (this.leaving) history.go(this.onSheet ? -2 : -1);
    else this.replace(route);
  }

  /** Call this when a dialog or menu opens. Its entry stays after it closes, and the next move replaces or skips it. */
  addSheet(): void {
    if (this.onSheet) return;
    this.entry += SHEET;
    history.pushState(this.entry, '');
  }

  private get onSheet(): boolean {
    return this.entry.endsWith(SHEET);
  }

  private get key(): string {
    return this.entry.replace(SHEET, '');
  }

  /** Shows the place of the browser's current entry, and gives that entry's state. */
  private arrive(): string {
    if (typeof history.state !== 'string') history.replaceState(crypto.randomUUID(), '');
    this.set(this.places.visit(history.state.replace(SHEET, ''))?.route ?? this.home);
    return history.state;
  }

  private onPop(): void {
    const fromSheet = this.onSheet && history.state === this.key;
    const dialog = document.querySelector<HTMLDialogElement>('dialog[open]');
    this.leaving = false;
    this.entry = this.arrive();
    if (dialog) dialog.close();
    else if (fromSheet) history.back();
  }
}
