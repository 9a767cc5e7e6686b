import { inflateRawSync } from 'node:zlib';
import { joinParts } from '../../src/blocks/parts.ts';
import { CODECS, refCodec } from '../../src/blocks/ref.ts';
import { openFramed } from '../../src/commits/commit-image.ts';
import { mask, openWithFreshKey } from '../../src/crypto/sealing.ts';
import { Reader } from '../../src/encoding/buffers.ts';
import { idOfLabel, LABEL_BYTES } from '../../src/images/label.ts';
import { readPayload } from '../../src/png/layout.ts';
import { openShare } from '../../src/shares/share-image.ts';
import { ShareToken } from '../../src/shares/token.ts';
import { type MemoryStore, testPlatform as platform } from './index.ts';

const SEGMENT_IN_REF = 64;

/**
 * All the plaintext that a share's key leads to. It follows no structure: whatever in a plaintext could be a
 * reference is tried against the extents that the share names, until nothing new opens.
 */
export async function allThatOpens(store: MemoryStore, tokenText: string): Promise<Buffer> {
  const token = ShareToken.parse(tokenText);
  const key = await token.contentKey(platform);
  const bodies = new Map<string, Uint8Array>();
  for (const { label, bytes } of store.files.values()) {
    bodies.set(idOfLabel(label), (await readPayload(platform, bytes)).subarray(LABEL_BYTES));
  }
  const plaintexts: Buffer[] = [];
  /** Where each segment would start, in any body that holds a part of it. */
  const segments: { segment: string; start: number; body: Uint8Array }[] = [];
  for (const [id, masked] of bodies) {
    const body = await mask(platform, token.maskKey(id), 0, masked);
    const share = await openShare(platform, token, key, body);
    if (!share) continue;
    plaintexts.push(Buffer.from((await openFramed(platform, key, body))?.plain ?? []));
    for (const { segment, at, offset } of share.extents)
      segments.push({ segment, start: at - offset, body: share.carried });
    for (const image of share.map) {
      const maskKey = share.masks.find((known) => known.id === image.ids[0])?.key;
      const raw = bodies.get(image.ids[0]) ?? new Uint8Array();
      const body = maskKey ? await mask(platform, maskKey, 0, raw) : raw;
      for (const { segment, at, offset } of image.extents)
        segments.push({ segment, start: at - offset, body });
    }
  }
  const opened = new Set<string>();
  for (const plain of plaintexts) {
    for (const { segment, start, body } of segments) {
      for (
        let at = plain.indexOf(segment, 0, 'hex');
        at >= SEGMENT_IN_REF;
        at = plain.indexOf(segment, at + 1, 'hex')
      ) {
        const found = await tryToOpen(plain.subarray(at - SEGMENT_IN_REF), body, start);
        if (!found || opened.has(found.address)) continue;
        opened.add(found.address);
        plaintexts.push(found.plain);
      }
    }
  }
  return Buffer.concat(plaintexts);
}

async function tryToOpen(maybeRef: Uint8Array, body: Uint8Array, start: number) {
  try {
    const { key, segment, offset, length, size, codec } = refCodec.read(new Reader(maybeRef));
    const plain = await openWithFreshKey(
      platform,
      key,
      body.subarray(start + offset, start + offset + length),
    );
    if (!plain) return undefined;
    const joined = codec & CODECS.parts ? await joinParts(platform, plain, size) : plain;
    return {
      address: segment + offset,
      plain: codec & CODECS.deflate ? inflateRawSync(plain) : Buffer.from(joined),
    };
  } catch {
    return undefined;
  }
}
