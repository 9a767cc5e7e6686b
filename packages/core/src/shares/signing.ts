// A module of its own, so that only those who make or open a share load the curve.
export { ed25519 } from '@noble/curves/ed25519.js';
