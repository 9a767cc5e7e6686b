import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { decodeNode } from '../src/blocks/btree.ts';
import { refCodec } from '../src/blocks/ref.ts';
import { namedRootsCodec } from '../src/commits/named-roots.ts';
import { stateCodec } from '../src/commits/state.ts';
import { formatRecoveryKey, parseRecoveryKey } from '../src/crypto/passwords.ts';
import { type Codec, decode, encode } from '../src/encoding/codec.ts';
import { FfsError, readLabel, shareNeedsPassword } from '../src/index.ts';
import { nodePlatform } from '../src/platform/node.ts';
import { readPayload } from '../src/png/layout.ts';
import { mapCodec } from '../src/segments/segment-map.ts';
import { versionsIn } from '../src/tree/directory.ts';
import { versionsCodec } from '../src/tree/entry.ts';
import { engineOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { newVolume, text, treeOf } from './support/volumes.ts';

const RUNS = { seed: 20260101, numRuns: 300 };
const edits = fc.record({
  changes: fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff, 47)), { maxLength: 4 }),
  cut: fc.option(fc.nat()),
});
type Edits = typeof edits extends fc.Arbitrary<infer T> ? T : never;

function edited(sample: Uint8Array, { changes, cut }: Edits, within = sample.length): Uint8Array {
  const bytes = new Uint8Array(sample);
  for (const [at, value] of changes) bytes[at % within] = value;
  return cut === null ? bytes : bytes.subarray(0, cut % bytes.length);
}

async function outcomeOf(parse: () => unknown): Promise<string> {
  try {
    await parse();
    return 'parsed';
  } catch (error) {
    return error instanceof FfsError ? error.code : String(error);
  }
}

async function sampleVolume() {
  const test = await newVolume({ redundancy: { data: 2, parity: 1 } }, { imageBytes: 300_000 });
  await test.volume.writeFile('/file', new Random('parsers').bytes(1_400_000), { thumbnail: text('thumb') });
  await test.volume.setExtendedAttribute('/file', 'user.note', text('note'));
  await test.volume.symlink('/link', 'file');
  return { ...test, token: (await test.volume.shares.create('/')).token };
}

describe('parsers of the native format', () => {
  const samples = new Map<string, { bytes: Uint8Array; parse(bytes: Uint8Array): unknown }>();
  let test: Awaited<ReturnType<typeof sampleVolume>>;

  beforeAll(async () => {
    test = await sampleVolume();
    const { state, trees, roots } = (await engineOf(test)).replica;
    const add = <T>(name: string, codec: Codec<T>, value: T) =>
      samples.set(name, { bytes: encode(codec, value), parse: (bytes) => decode(codec, bytes) });
    const top = state.root[0].tree ?? expect.unreachable();
    add('state', stateCodec, state);
    add('map', mapCodec, state.map);
    add('reference', refCodec, top);
    add('entry', versionsCodec, versionsIn((await trees.node(top)).items[0]));
    add('named root', namedRootsCodec, [...(await roots.withPrefix('')).values()].flat());
    samples.set('node', {
      bytes: await trees.blocks.read(top),
      parse: (bytes) => decodeNode(bytes).items.map(versionsIn),
    });
  });

  it.each(['state', 'map', 'reference', 'entry', 'named root', 'node'])(
    'read a changed %s or call it damaged',
    async (name) => {
      const { bytes, parse } = samples.get(name) ?? expect.unreachable();
      const outcomes = new Set<string>();
      const inputs = fc.oneof(
        edits.map((edit) => edited(bytes, edit)),
        fc.uint8Array({ maxLength: 200 }),
      );
      for (const input of fc.sample(inputs, RUNS)) outcomes.add(await outcomeOf(() => parse(input)));
      expect([...outcomes].sort()).toEqual(['damaged', 'parsed']);
    },
  );

  it('read a changed PNG or call it damaged', async () => {
    const [{ bytes }] = test.store.files.values();
    const outcomes = new Set<string>();
    for (const edit of fc.sample(edits, RUNS)) {
      outcomes.add(await outcomeOf(() => readPayload(nodePlatform, edited(bytes, edit, 64))));
      expect(await outcomeOf(() => readLabel(edited(bytes, edit, 64), nodePlatform))).toBe('parsed');
    }
    expect([...outcomes].sort()).toEqual(['damaged', 'parsed']);
  });

  it('give the right tree or an error from a changed commit, slot or share image', async () => {
    const single = await newVolume();
    await single.volume.writeFile('/file', new Random(1).bytes(2000));
    const { token } = await single.volume.shares.create('/');
    const expected = await treeOf(single.volume);
    const files = [...single.store.files.values()];
    const outcomes = new Set<string>();
    for (const [i, edit] of fc.sample(edits, { ...RUNS, numRuns: 120 }).entries()) {
      const file = files[i % files.length];
      const original = file.bytes;
      file.bytes = edited(original, edit, 1500);
      for (const open of [() => single.open(), () => single.openShare(token)]) {
        outcomes.add(await outcomeOf(async () => expect(await treeOf(await open())).toEqual(expected)));
      }
      file.bytes = original;
    }
    expect([...outcomes].sort()).toEqual(['damaged', 'parsed']);
  });

  it('keep fields that they do not know', () => {
    const [entry] = decode(versionsCodec, samples.get('entry')?.bytes ?? expect.unreachable());
    const later = encode(versionsCodec, [
      { ...entry, unknown: [{ tag: 900, value: text('from the future') }] },
    ]);
    const [read] = decode(versionsCodec, later);
    expect(decode(versionsCodec, encode(versionsCodec, [{ ...read, mode: 0o600 }]))[0].unknown).toEqual([
      { tag: 900, value: text('from the future') },
    ]);
  });

  it('take a recovery key however it is typed, and notice a slip', () => {
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 32, maxLength: 32 }), fc.nat(55), (master, at) => {
        const key = formatRecoveryKey(master);
        const typed = ` ${key.toLowerCase().replaceAll('-', ' – ').replaceAll('0', 'o')}\n`;
        expect(parseRecoveryKey(typed)).toEqual(master);
        expect(parseRecoveryKey(formatRecoveryKey(master).replaceAll('1', 'I'))).toEqual(master);
        expect(parseRecoveryKey(formatRecoveryKey(master).slice(0, -1))).toBe('mistyped');
        const digits = [...key.replaceAll('-', '')];
        digits[4 + at] = digits[4 + at] === 'A' ? 'B' : 'A';
        expect(parseRecoveryKey(digits.join(''))).toBe('mistyped');
      }),
      RUNS,
    );
  });

  it('refuse a share token that is cut or is no token', async () => {
    expect(shareNeedsPassword(test.token)).toBe(false);
    for (const token of [test.token.slice(0, -3), ...fc.sample(fc.string(), RUNS)]) {
      expect(await outcomeOf(() => shareNeedsPassword(token))).toBe('usage');
    }
  });
});
