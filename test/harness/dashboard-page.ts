import { expect } from '@jest/globals';
import type { Locator, Page } from 'playwright-core';
import { accessibilityFaults } from './browser.js';
import type { Deployment } from './deployment.js';

const PHONE = { width: 375, height: 720 };

/** Timers of over 300 ms, which is a slow double click, start only at `releaseTimers()`. */
const HOLD_TIMERS = `{
  const [start, held] = [setTimeout, []];
  setTimeout = (run, ms) => (ms > 300 ? void held.push([run, ms]) : start(run, ms));
  releaseTimers = () => { setTimeout = start; for (const timer of held) start(...timer); };
  undefined;
}`;

/** Ways to use the dashboard, on a page that is opened after they are made. */
export function controlsOf(deployment: Deployment, page: () => Page) {
  const address = (view = '') => `${deployment.api.connection.url}/dashboard/${view}`;
  const button = (name: string, within: Page | Locator = page()) =>
    within.getByRole('button', { name, exact: true });
  const press = (name: string, within?: Page | Locator) => button(name, within).click();
  const shows = (text: string | RegExp, within: Page | Locator = page()) =>
    within.getByText(text).first().waitFor();
  return {
    address,
    button,
    press,
    shows,
    open: (view: string) => page().goto(address(view)),
    panel: (name: string) => page().getByRole('region', { name, exact: true }),
    confirm: (name: string) => press(name, page().getByRole('dialog')),
    notifies: (text: string | RegExp) => shows(text, page().getByRole('status')),
    isAccessible: async () => {
      expect(await accessibilityFaults(page())).toEqual([]);
    },
    /**
     * Presses a button, and clicks in the same place again once `hasChanged` the page. The page's timers stand still
     * meanwhile, so this is a double click however slow the machine is.
     */
    pressTwice: async (target: Locator, hasChanged: () => Promise<unknown>) => {
      await target.click({ trial: true });
      const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
      await page().evaluate(HOLD_TIMERS);
      await page().mouse.click(x + width / 2, y + height / 2);
      await hasChanged();
      await page().mouse.click(x + width / 2, y + height / 2);
      await page().evaluate('releaseTimers()');
    },
    /** Aims at a button, and clicks there once `hasChanged` the page, with the page's timers standing still as above. */
    clickAfter: async (target: Locator, hasChanged: () => Promise<unknown>) => {
      await target.click({ trial: true });
      const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
      await page().evaluate(HOLD_TIMERS);
      await hasChanged();
      await page().mouse.click(x + width / 2, y + height / 2);
      await page().evaluate('releaseTimers()');
    },
    onPhone: async (check: () => Promise<void>) => {
      const usual = page().viewportSize() ?? PHONE;
      await page().setViewportSize(PHONE);
      await check();
      expect(await page().evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(PHONE.width);
      await page().setViewportSize(usual);
    },
  };
}
