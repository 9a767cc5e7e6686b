import { FfsError } from '@ffs/core';

/** For the `catch` of an `import()`, whose own error names only a file. */
export function partMissing(cause: unknown): never {
  const message =
    'This part of FFS had not been fetched when its site stopped answering. Try again once it answers.';
  throw new FfsError('unreachable', message, { cause });
}
