/** A version of a file's content, known by its hash. */
type Token = string;

/** What the writers have been told is safe, and what they have knowingly given up since. */
export class Ledger {
  readonly #acknowledged = new Set<Token>();
  readonly #givenUp = new Set<Token>();
  /** What each snapshot or frozen share held when its creation was acknowledged. */
  readonly snapshots = new Map<string, Map<string, string>>();
  readonly shares = new Map<string, { token: string; path: string; tree: Map<string, string> | undefined }>();
  /** Shares that a device has set out to revoke, which it may do before their creation is acknowledged. */
  readonly ending = new Set<string>();
  readonly revoked = new Map<string, string>();

  acknowledge(tokens: Iterable<Token>): void {
    for (const token of tokens) this.#acknowledged.add(token);
  }

  /** A writer has overwritten or removed content that it could see. */
  giveUp(tokens: Iterable<Token>): void {
    for (const token of tokens) this.#givenUp.add(token);
  }

  get owed(): Token[] {
    return [...this.#acknowledged].filter((token) => !this.#givenUp.has(token));
  }
}
