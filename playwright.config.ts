import { defineConfig, devices } from '@playwright/test';
import { chromiumOptions } from './e2e/web/support/browsers.ts';

export default defineConfig({
  testDir: 'e2e/web',
  testMatch: '*.spec.ts',
  globalSetup: './e2e/web/support/setup.ts',
  fullyParallel: true,
  // One of them spends two minutes waiting for a slow download.
  workers: 3,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
  use: { launchOptions: chromiumOptions(), locale: 'en-US', reducedMotion: 'reduce', actionTimeout: 60_000 },
  // A test runs at both sizes, unless it is about machinery, a mouse or a keyboard (@desktop) or a finger (@touch).
  projects: [
    { name: 'long', grep: /@long/, timeout: 900_000 },
    { name: 'desktop', grepInvert: /@long|@touch/, use: { viewport: { width: 1280, height: 800 } } },
    {
      name: 'phone',
      grepInvert: /@long|@desktop/,
      use: { ...devices['Pixel 7'], deviceScaleFactor: 1, colorScheme: 'dark' },
    },
  ],
});
