import type { Remote } from 'comlink';
import type { sealing } from '../worker/sealing.ts';
import type { Route } from './route.ts';

type Sealer = Pick<Remote<ReturnType<typeof sealing>>, 'seal' | 'unseal'>;

const STORAGE_KEY = 'ffs-places';
const MOST_KEPT = 100;

export interface Visit {
  route: Route;
  /** The route of the history entry before this one. */
  from?: Route;
}

interface Kept {
  visits: [key: string, Visit][];
  scrolls: [place: string, top: number][];
}

/** Sets a value as the newest, and drops the oldest of too many. */
function renew<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  for (const old of [...map.keys()].slice(0, -MOST_KEPT)) map.delete(old);
}

/** Where this tab has been in a volume, and how far it scrolled. It is sealed in the tab's storage. */
export class Places {
  private readonly api: Sealer;
  private readonly visits: Map<string, Visit>;
  private readonly scrolls: Map<string, number>;
  private saving: Promise<unknown> = Promise.resolve();
  private queued = false;

  private constructor(api: Sealer, kept?: Kept) {
    this.api = api;
    this.visits = new Map(kept?.visits);
    this.scrolls = new Map(kept?.scrolls);
  }

  static async load(api: Sealer): Promise<Places> {
    try {
      return new Places(
        api,
        (await api.unseal(sessionStorage.getItem(STORAGE_KEY) ?? '')) as Kept | undefined,
      );
    } catch {
      // Where storage is blocked, places last until the volume is locked.
      return new Places(api);
    }
  }

  visit(key: string): Visit | undefined {
    return this.visits.get(key);
  }

  setVisit(key: string, visit: Visit): void {
    renew(this.visits, key, visit);
    this.save();
  }

  scroll(place: string): number {
    return this.scrolls.get(place) ?? 0;
  }

  setScroll(place: string, top: number): void {
    renew(this.scrolls, place, top);
    this.save();
  }

  /** A page that is being closed cannot wait for the worker, so every change is saved as it happens. */
  private save(): void {
    if (this.queued) return;
    this.queued = true;
    const write = async () => {
      this.queued = false;
      const kept: Kept = { visits: [...this.visits], scrolls: [...this.scrolls] };
      sessionStorage.setItem(STORAGE_KEY, await this.api.seal(kept));
    };
    this.saving = this.saving.then(write).catch(() => {});
  }
}
