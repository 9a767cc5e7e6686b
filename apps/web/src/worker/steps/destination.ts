/** Where this tab's changes go. A copy of a volume has the same id, and must not take what waits for the original. */
export class Destination {
  readonly members: () => string[];
  #listener: (stores: string[]) => void = () => {};
  readonly #addresses: () => string[];
  readonly #others = new Set<string>();
  readonly #agreed = new Set<string>();

  /** `addresses` are all by which this store is known for sure. */
  constructor(members: () => string[], addresses: () => string[]) {
    this.members = members;
    this.#addresses = addresses;
  }

  /** Tells for which other stores changes to this volume wait. */
  follow(listener: (stores: string[]) => void): void {
    this.#listener = listener;
    listener([...this.#others]);
  }

  takes({ stores }: { stores?: string[] }): boolean {
    if (!stores || stores.some((store) => this.#addresses().includes(store))) return true;
    const name = stores.join(', ');
    if (this.#agreed.has(name)) return true;
    if (!this.#others.has(name)) this.#listener([...this.#others.add(name)]);
    return false;
  }

  /** The user says that this is the store which had that name. */
  agreeTo(name: string): void {
    this.#agreed.add(name);
    this.#others.delete(name);
    this.#listener([...this.#others]);
  }
}
