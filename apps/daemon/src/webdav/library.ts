// Nephele speaks the protocol. Its main entry reads its own package.json from the disk, which a bundle lacks.

export type { Adapter, AuthResponse, Lock, Plugin, Properties, Resource } from 'nephele';
export { catchErrors } from 'nephele/dist/catchErrors.js';
export * from 'nephele/dist/Errors/index.js';
export * from 'nephele/dist/Methods/index.js';
export { defaults } from 'nephele/dist/Options.js';
