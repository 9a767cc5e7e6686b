// A module of its own, so that a bundler can drop the library's other hashes from the lazy chunk.
export { argon2id } from 'hash-wasm';
