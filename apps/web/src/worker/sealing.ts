import type { Volume } from '@ffs/core';

const NONCE_BYTES = 12;
/** Text is padded to a multiple of this, so that its length does not tell how long a name is. */
const PADDING = 2048;

/** Lets the page keep JSON in the browser's storage, which only this volume's keys can read back. */
export function sealing(volume: Volume) {
  const key = () =>
    crypto.subtle.importKey('raw', volume.localKey('browser').slice(), 'AES-GCM', false, [
      'encrypt',
      'decrypt',
    ]);
  return {
    async seal(value: unknown): Promise<string> {
      const json = new TextEncoder().encode(JSON.stringify(value));
      const plain = new Uint8Array(Math.ceil(json.length / PADDING) * PADDING).fill(0x20);
      plain.set(json);
      const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
      const sealed = new Uint8Array(await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, await key(), plain));
      return btoa(Array.from([...iv, ...sealed], (byte) => String.fromCharCode(byte)).join(''));
    },

    /** Undefined for what another volume sealed. */
    async unseal(text: string): Promise<unknown> {
      try {
        const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
        const [iv, sealed] = [bytes.subarray(0, NONCE_BYTES), bytes.subarray(NONCE_BYTES)];
        return JSON.parse(
          new TextDecoder().decode(await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, await key(), sealed)),
        );
      } catch {
        return undefined;
      }
    },
  };
}
