import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/index.ts';
import type { RemoteBrowser } from './remote.ts';

const ROLES = {
  button: 'button:not([role])',
  menuitem: '[role=menuitem]',
  row: '[role=row]',
  field: 'input',
  text: 'bdi, p, span, small, strong, h1, h2, pre',
};

type Role = keyof typeof ROLES;

/** Runs in the page. The last visible element with this label or text, in the topmost dialog if one is open. */
function find(selector: string, name: string): Element | undefined {
  const scope = [...document.querySelectorAll('dialog:modal')].at(-1) ?? document;
  return [...scope.querySelectorAll<HTMLInputElement>(selector)].findLast(
    (element) =>
      element.getClientRects().length > 0 &&
      !element.closest('[inert]') &&
      (element.getAttribute('aria-label') ?? (element.labels?.[0] ?? element).textContent)?.trim() ===
        // A menu's item ends in its shortcut.
        name + (element.querySelector('kbd')?.textContent ?? ''),
  );
}

const elementOf = (role: Role, name: string) => `(${find})(...${JSON.stringify([ROLES[role], name])})`;

/** Keeps the page's uncaught errors, and stops the system's file dialog from opening. */
const PREPARE = `void (
  window.uncaught = [],
  addEventListener('error', (event) => uncaught.push(event.message)),
  addEventListener('unhandledrejection', (event) => uncaught.push(String(event.reason))),
  addEventListener('click', (event) => event.target.type === 'file' && event.preventDefault())
)`;

/** Uses the app in any browser, finding things by their role and their visible text. */
export class Visitor {
  constructor(private readonly browser: RemoteBrowser) {}

  async goto(url: string): Promise<void> {
    await this.browser.goto(url);
    await this.browser.evaluate(PREPARE);
  }

  uncaughtErrors(): Promise<string[]> {
    return this.browser.evaluate('uncaught');
  }

  /** Waits until the expression is truthy in the page. If it never is, the error says what the page shows. */
  async until(expression: string, what = expression): Promise<void> {
    try {
      await waitFor(what, () => this.browser.evaluate(`Boolean(${expression})`), 60_000);
    } catch (cause) {
      const text = await this.browser.evaluate('document.body.innerText');
      throw new Error(`No ${what}. The page says:\n${text}`, { cause });
    }
  }

  /** Gives an expression for the element. */
  async sees(role: Role, name: string): Promise<string> {
    await this.until(elementOf(role, name), `${role} "${name}"`);
    return elementOf(role, name);
  }

  misses(role: Role, name: string): Promise<void> {
    return this.until(`!${elementOf(role, name)}`, `end of ${role} "${name}"`);
  }

  async click(role: Role, name: string): Promise<void> {
    await this.browser.click(await this.sees(role, name));
  }

  async fill(label: string, text: string): Promise<void> {
    const field = await this.sees('field', label);
    await this.browser.evaluate(`${field}.select()`);
    await this.browser.type(field, text);
  }

  /** Presses a dialog's button, and waits for the dialog to close. */
  async confirm(verb: string): Promise<void> {
    await this.click('button', verb);
    await this.until(`!document.querySelector('dialog:modal')`);
  }

  async open(name: string): Promise<void> {
    await this.browser.click(`${await this.sees('row', name)}.querySelector('bdi')`);
  }

  /** Runs an action from a row's menu. */
  async act(name: string, action: string): Promise<void> {
    await this.click('button', `Actions for ${name}`);
    await this.click('menuitem', action);
  }

  async upload(path: string): Promise<void> {
    await this.click('button', 'Upload');
    await this.click('menuitem', 'Files');
    await this.browser.attach(`document.querySelector('input[type=file]')`, path);
    await this.click('button', 'Clear finished transfers');
  }

  /** Gives the path of the saved file, once the browser takes it for complete. */
  async download(name: string, savedAs = name): Promise<string> {
    await this.act(name, 'Download');
    const path = join(this.browser.downloads, savedAs);
    // Until then an empty file holds the name.
    await waitFor(savedAs, () => existsSync(path) && statSync(path).size > 0, 60_000);
    await this.click('button', 'Clear finished transfers');
    return path;
  }
}
