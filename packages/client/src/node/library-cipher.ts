import type * as Koffi from 'koffi';

const [KEY_BYTES, NONCE_BYTES, TAG_BYTES] = [32, 12, 16];
const [GET_TAG, SET_TAG] = [0x10, 0x11];
/** OpenSSL takes a length as an `int`. */
const MOST_BYTES = 2 ** 30;

/** AES-256-GCM by the OpenSSL that is in Node. Whatever it declines or fails at gives nothing. */
export function cipherOf(library: ReturnType<typeof Koffi.load>, allocate: (length: number) => Uint8Array) {
  const call = (name: string, parameters: string) => library.func(name, 'int', parameters.split(', '));
  const init = call('EVP_CipherInit_ex', 'void *, void *, void *, void *, void *, int');
  const update = call('EVP_CipherUpdate', 'void *, void *, void *, void *, int');
  const final = call('EVP_CipherFinal_ex', 'void *, void *, void *');
  const control = call('EVP_CIPHER_CTX_ctrl', 'void *, int, int, void *');
  // Every use is synchronous, so one context serves them all.
  const context = library.func('EVP_CIPHER_CTX_new', 'void *', [])();
  const algorithm = library.func('EVP_aes_256_gcm', 'void *', [])();
  if (!context || init(context, algorithm, null, null, null, 1) !== 1) throw new Error('No cipher was made.');
  const written = new Int32Array(1);
  const unused = Buffer.alloc(TAG_BYTES);

  const run = (isSealing: boolean, key: Uint8Array, nonce: Uint8Array, from: Uint8Array, to: Uint8Array) => {
    const length = Math.min(from.length, to.length);
    return (
      key.length === KEY_BYTES &&
      nonce.length === NONCE_BYTES &&
      length > 0 &&
      length <= MOST_BYTES &&
      init(context, null, null, key, nonce, +isSealing) === 1 &&
      update(context, to, written, from, length) === 1 &&
      written[0] === length &&
      (isSealing || control(context, SET_TAG, TAG_BYTES, from.subarray(length)) === 1) &&
      final(context, unused, written) === 1 &&
      (!isSealing || control(context, GET_TAG, TAG_BYTES, to.subarray(length)) === 1)
    );
  };
  return {
    encrypt(key: Uint8Array, nonce: Uint8Array, plain: Uint8Array) {
      const sealed = allocate(plain.length + TAG_BYTES);
      return run(true, key, nonce, plain, sealed) ? [sealed] : undefined;
    },
    decrypt(key: Uint8Array, nonce: Uint8Array, sealed: Uint8Array) {
      const plain = allocate(Math.max(sealed.length - TAG_BYTES, 0));
      return run(false, key, nonce, sealed, plain) ? plain : undefined;
    },
  };
}
