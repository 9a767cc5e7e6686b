import { Observable } from '../ui/observable.ts';

export type View = 'files' | 'history' | 'shares' | 'images' | 'health' | 'settings';

export interface Route {
  view: View;
  /** The open folder; in the images view, the file whose images are marked. */
  path: string;
  /** The snapshot or version that is being browsed. */
  at?: string;
  query?: string;
  /** The path of the file that is being previewed. */
  preview?: string;
}

const HOME: Route = { view: 'files', path: '/' };

/**
 * Browsers write their history to disk, so an entry holds only a random key. The names behind the keys are
 * in this object, and go with it when the volume is locked.
 */
export class Router extends Observable<Route> {
  private readonly visits = new Map<string, { route: Route; from?: Route }>();

  constructor(closed: AbortSignal) {
    super(HOME);
    const onPop = () => this.set(this.visits.get(history.state)?.route ?? HOME);
    window.addEventListener('popstate', onPop, { signal: closed });
  }

  go(route: Route): void {
    if (JSON.stringify(route) === JSON.stringify(this.get())) return;
    const key = crypto.randomUUID();
    this.visits.set(key, { route, from: this.get() });
    history.pushState(key, '');
    this.set(route);
  }

  replace(route: Route): void {
    const key = this.visits.has(history.state) ? history.state : crypto.randomUUID();
    this.visits.set(key, { ...this.visits.get(key), route });
    // Browsers refuse a page that touches its history many times a second, as a held arrow key would.
    if (key !== history.state) history.replaceState(key, '');
    this.set(route);
  }

  /** Leaves a preview or a search by the way it was entered, so that "back" does not reopen it. */
  leave(route: Route): void {
    const from = this.visits.get(history.state)?.from;
    if (JSON.stringify(from) === JSON.stringify(route)) history.back();
    else this.replace(route);
  }
}
