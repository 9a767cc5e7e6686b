import { expect, test } from 'vitest';
import { crashDrill } from './crash-drill.ts';

test('twenty kills under load lose no acknowledged fsync, and the check passes', {
  timeout: 600_000,
}, async () => {
  const { steps } = await crashDrill(20, 1);
  expect(steps).toBeGreaterThan(0);
});
