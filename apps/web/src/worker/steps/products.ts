import type { Volume } from '@ffs/core';

/** What a step makes, named so exactly that a later tab cannot take another's for it. */
export type Product = { share: string } | { snapshot: string; time: number };

/** What removes a product again. Undefined if the volume does not have it. */
export async function removerOf({ history, shares }: Volume, product: Product) {
  if ('share' in product) {
    const isThere = (await shares?.list())?.some(({ id }) => id === product.share);
    return isThere ? () => shares?.revoke(product.share) : undefined;
  }
  // It has a number after its name if another device has used that name too.
  const found = (await history?.log())?.find(
    ({ kind, name, time }) =>
      kind === 'snapshot' && time === product.time && name.startsWith(product.snapshot),
  );
  return found && (() => history?.deleteSnapshot(found.name));
}
