import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { launchBrowser, visit } from '../test/harness/browser.js';
import { Deployment, MODES } from '../test/harness/deployment.js';
import { median, milliseconds } from './measures.js';
import { FILES, throughput } from './workload.js';

const EXECUTIONS = 100_000;
const RUNS = 5;
/** 1,000 events a second, of which one in ten runs a hook. */
const FLOOD = { batch: 50, everyMs: 50, hookEvery: 10 };

/** Each view, with what it shows last. */
const VIEWS = {
  '': '.plot',
  executions: 'tbody tr',
  'executions?status=failed&span=7d': 'text=No execution matches',
  events: 'tbody tr',
  hooks: 'text=100%',
  'hooks/bench': '.plot',
};

/** Milliseconds from asking for a view's address to its content. */
async function openingTimes(page: Page, base: string): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const [view, content] of Object.entries(VIEWS)) {
    times[`/${view}`] = await median(RUNS, () =>
      milliseconds(async () => {
        await page.goto(base + view);
        await page.waitForSelector(content);
      }),
    );
  }
  return times;
}

/** Returns the rate that it reached. */
async function flood({ api }: Deployment, stopped: AbortSignal): Promise<number> {
  const begin = performance.now();
  const sending: Promise<unknown>[] = [];
  while (!stopped.aborted) {
    const events = Array.from({ length: FLOOD.batch }, (_, index) => ({
      type: index % FLOOD.hookEvery === 0 ? 'bench:submitted' : 'bench:noted',
      subject: randomUUID(),
    }));
    sending.push(api.emit(events));
    await sleep(Math.max(begin + sending.length * FLOOD.everyMs - performance.now(), 0));
  }
  await Promise.all(sending);
  return Math.round((sending.length * FLOOD.batch * 1000) / (performance.now() - begin));
}

/** How far the tail's newest row is behind the clock, and the longest that the page's thread is busy. */
async function tail(page: Page, base: string): Promise<Record<string, number>> {
  await page.goto(`${base}events`);
  await page.waitForSelector('tbody tr');
  await page.evaluate(`
    window.longest = 0;
    new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration))))
      .observe({ type: 'longtask' })`);
  const behindMs = await median(60, async () => {
    await sleep(330);
    return page.evaluate<number>("Date.now() - Date.parse(document.querySelector('tbody time').dateTime)");
  });
  return { behindMs, longestTaskMs: await page.evaluate<number>('longest') };
}

const browser = await launchBrowser();
for (const mode of MODES) {
  const deployment = await new Deployment(mode, { files: FILES }).start();
  try {
    await throughput(deployment, EXECUTIONS);
    const base = `${deployment.api.connection.url}/dashboard/`;
    const { page } = await visit(browser, (await deployment.repo.run(['dashboard'])).stdout);
    await page.waitForSelector('nav');
    console.log(mode, 'at rest', await openingTimes(page, base));

    const stop = new AbortController();
    const flooding = flood(deployment, stop.signal);
    const flooded = { ...(await openingTimes(page, base)), ...(await tail(page, base)) };
    stop.abort();
    console.log(mode, `under ${await flooding} events a second`, flooded);
    await page.close();
  } finally {
    await deployment.destroy();
  }
}
await browser.close();
