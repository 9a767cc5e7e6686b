import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import type * as Axe from 'axe-core';

declare const axe: typeof Axe;

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** The page has no serious axe finding, and nothing that is wider than the window. */
export async function expectAccessible(page: Page): Promise<void> {
  // Loading axe costs more than running it, so each page does that once.
  if (await page.evaluate(() => typeof axe === 'undefined')) await page.evaluate(`${AXE};undefined`);
  const findings = await page.evaluate(async () => {
    const { violations } = await axe.run({ iframes: false, preload: false, resultTypes: ['violations'] });
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    const tooWide = [...document.querySelectorAll('html, main, dialog, header, .toolbar, .transfers')]
      .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1)
      .map(({ tagName, className }) => `too wide: ${tagName} ${className}`);
    return [...serious, ...tooWide];
  });
  expect(findings).toEqual([]);
}
