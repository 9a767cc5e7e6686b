import type { Event } from '../../packages/client/test/simulation/events.ts';
import type { Substitution } from './bundle.ts';

/** The product with one safeguard taken out. The simulation must fail on it. */
export interface Mutant {
  /** What then goes wrong. */
  fault: string;
  /** The events that bring that about. */
  events: Event[];
  /** What the oracle must say. */
  objection: RegExp;
  substitutions: Substitution[];
}

const LOSS = /is lost|no longer stored|missing from the store|check fails|cannot be read|cannot be used/;

const UNCONFIRMED: Substitution = [
  'core/src/commits/publisher.ts',
  'await this.watch.confirm(commit, batch.entries)',
  "'stored'",
];

const UNWATCHED: Substitution = [
  'core/src/commits/publisher.ts',
  'await this.watch.poll();',
  "await catalog.refresh('recent'); this.watch.checkListing = async () => {};",
];

export const MUTANTS: Record<string, Mutant> = {
  'rekey-unnoticed': {
    fault: 'An open volume commits under keys that a rekey has replaced',
    events: ['rekey', 'crowd'],
    objection: /acknowledged write is lost/,
    substitutions: [UNCONFIRMED, UNWATCHED],
  },
  'journal-left': {
    fault: 'A journal from before a rekey is not carried into the new volume',
    events: ['rekey'],
    objection: /journal cannot be published/,
    substitutions: [
      ['core/src/volume/native-volume.ts', 'formerVolumes?.map(({ id }) => id) ?? []', 'none ?? []'],
    ],
  },
  'slow-write': {
    fault: 'A slow write replaces an edit that arrived meanwhile',
    events: ['streams'],
    objection: /acknowledged write is lost/,
    substitutions: [['core/src/files/names.ts', 'write.hasMissed(old.entry)', 'false']],
  },
  'damage-reused': {
    fault: 'A file that is stored again is deduplicated against a damaged image',
    events: ['damage'],
    objection: /stored again/,
    substitutions: [['core/src/blocks/blocks.ts', 'verify || this.#damaged.has(ref.segment)', 'false']],
  },
  'pool-unfollowed': {
    fault: 'An open volume commits to a member that has left its pool',
    events: ['pool'],
    objection: new RegExp(`${LOSS.source}|not converged`),
    substitutions: [['core/src/images/catalog.ts', 'await this.afterListing?.();', '']],
  },
  'rollback-unnoticed': {
    fault: 'An open volume commits on a state that a rollback has removed',
    events: ['rollback'],
    objection: /after a rollback/,
    substitutions: [UNCONFIRMED],
  },
  'password-remains': {
    fault: 'A change of password succeeds although the host kept the old key images',
    events: ['passwords'],
    objection: /revoked secret opens later data/,
    substitutions: [
      ['core/src/keys/keys.ts', 'if (remaining.length === 0) return;', 'return;'],
      [
        'core/src/keys/keys.ts',
        'await recordRemoval(this.engine, ids, successor)',
        'await Promise.resolve()',
      ],
    ],
  },
  'password-twice': {
    fault: 'Two sessions change one password, and neither is told',
    events: ['passwords'],
    objection: /changed twice/,
    substitutions: [
      ['core/src/keys/keys.ts', 'old && !this.#hasRemovedItsOwn && !(await this.#isValid(old))', 'false'],
      ['core/src/keys/keys.ts', 'await this.#requireOnlySuccessor(replaced, id);', ''],
    ],
  },
  'lone-member': {
    fault: 'One member of a pool is repaired and collected as if it were the whole',
    events: ['lone'],
    objection: LOSS,
    substitutions: [
      ['core/src/images/catalog.ts', 'if (traits.partOfPool === undefined) return;', 'return;'],
    ],
  },
  'grace-by-any-clock': {
    fault: 'The grace period is measured between two clocks, one of which is wrong',
    events: ['folder', 'clocks', 'collectors'],
    objection: LOSS,
    substitutions: [
      [
        'core/src/upkeep/grace.ts',
        'this.#now > this.endOf(readings)',
        'readings.some(({ time }) => this.#now > time + this.#ms)',
      ],
    ],
  },
  'dates-carried-off': {
    fault: 'One clock that is ahead dates all later versions',
    events: ['folder', 'clocks', 'history'],
    objection: /wrong date/,
    substitutions: [
      ['core/src/commits/dating.ts', 'return date === time ? { time } : { time, date };', 'return { time };'],
    ],
  },
  'aged-from-birth': {
    fault: "A version's age counts from when it was made, not from when it was replaced",
    events: ['history'],
    objection: /in no version/,
    substitutions: [['core/src/history/retention.ts', 'until + keptFor', 'time + keptFor']],
  },
  'lost-but-unchanged': {
    fault: 'A file whose blocks were collected while its device slept passes for unchanged',
    events: ['sleep'],
    objection: /stored again/,
    substitutions: [
      [
        'core/src/files/stored-data.ts',
        'const { reader } = trees.blocks;',
        'return true; const { reader } = trees.blocks;',
      ],
    ],
  },
  'no-grace': {
    fault: 'Collection drops what it has just marked',
    events: ['collectors'],
    objection: LOSS,
    substitutions: [['core/src/upkeep/grace.ts', 'this.#ms === 0 ||', 'true ||']],
  },
  'merge-drops': {
    fault: 'A merge drops what the other side has never seen',
    events: [],
    objection: LOSS,
    substitutions: [['core/src/dot.ts', '!(await a.seen.has(dotOf(item)))', 'false']],
  },
};
