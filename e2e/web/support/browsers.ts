import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { LaunchOptions } from '@playwright/test';

const UNWANTED_FEATURES = [
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'AimEnabled',
  'LensOverlay',
  'PaintHolding',
  'DestroyProfileOnBrowserClose',
  'MediaRouter',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'PreconnectToSearch',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'AvoidCorsURLLoaderRestartOnRedirect',
];

/** The first of these programs that is on the PATH, or at that absolute path. */
function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => (name.startsWith('/') ? name : folders.map((folder) => join(folder, name))))
    .find(existsSync);
}

/** The system's Chromium, or else Playwright's own, kept off the network. */
export function chromiumOptions(): LaunchOptions {
  return {
    channel: 'chromium',
    executablePath: findProgram(
      'chromium',
      'google-chrome',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-domain-reliability',
      '--disable-sync',
      '--disable-gpu',
      '--no-pings',
      // The address bar's popups cost each window a second of processor time. This flag replaces Playwright's
      // own list, so the features that would reach for the network or upgrade to https are named again.
      `--disable-features=${UNWANTED_FEATURES}`,
      // No other name resolves, and this one stands for a host that has no https.
      '--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  };
}

export function firefoxPath(): string {
  const path = findProgram('firefox-esr', 'firefox', '/Applications/Firefox.app/Contents/MacOS/firefox');
  if (!path) throw new Error('These tests need Firefox. Install it, for example as the package firefox-esr.');
  return path;
}

export function webKitDriverPath(): string {
  const path = findProgram('WebKitWebDriver');
  if (!path || !findProgram('xvfb-run'))
    throw new Error('These tests need WebKit. Install the packages webkit2gtk-driver, xvfb and xauth.');
  return path;
}
