import axe from 'axe-core';
import { chromium } from 'playwright-core';
import type { Browser, Page } from 'playwright-core';
import which from 'which';

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: which.sync('chromium') });
}

export interface Visit {
  page: Page;
  /** Uncaught errors, breaches of the content security policy, dialogs, and requests to any other server. */
  mishaps: string[];
}

/** A browser profile of its own, on a page of the server at `url`. */
export async function visit(browser: Browser, url: string): Promise<Visit> {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const mishaps: string[] = [];
  page.on('pageerror', ({ message }) => mishaps.push(message));
  page.on('console', (line) => {
    if (/Content Security Policy|Trusted/i.test(line.text())) mishaps.push(line.text());
  });
  page.on('dialog', (dialog) => {
    mishaps.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) mishaps.push(`request: ${request.url()}`);
  });
  await page.goto(url);
  return { page, mishaps };
}

/** What axe-core finds serious or critical in the page as it stands, in both themes. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (!(await page.evaluate<boolean>("'axe' in window"))) await page.evaluate(axe.source);
  const faults: string[] = [];
  // Only the colours differ between the themes.
  for (const [colorScheme, options] of [
    ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
    ['light', {}],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    const run = `axe.run(${JSON.stringify({ ...options, resultTypes: ['violations'] })}).then((all) => all.violations)`;
    for (const { id, impact, nodes } of await page.evaluate<axe.Result[]>(run))
      if (impact === 'serious' || impact === 'critical')
        faults.push(`${colorScheme} ${id}: ${nodes[0]?.html}`);
  }
  return faults;
}
