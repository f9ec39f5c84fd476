import { stripVTControlCharacters } from 'node:util';
import { expect, it } from '@jest/globals';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import type { Report } from '#attention/api';
import { reportAsMarkdown } from './report-markdown.js';
import { reportAsText } from './report.js';

const HOSTILE = '# [x](http://x) <img src=x> *a* `b`\n\n- \u001b[31mred';
const time = '2030-01-01T00:00:00.000Z';
const waiting = (subject: string) => ({ subject, waitingFor: { text: 'it waits' } });

const report = {
  since: time,
  paused: true,
  landed: [
    {
      subject: 'a',
      title: HOSTILE,
      time,
      commitHash: 'abcdef0123456789',
      cost: 1.5,
      costIsPartial: false,
      notes: [],
    },
  ],
  ...{ reverted: [], unchanged: [], cancelled: [], done: [] },
  needsYou: [{ id: '1', kind: 'question', text: HOSTILE, since: time, command: 'hookline answer b TEXT' }],
  inProgress: [],
  notStarted: Array.from({ length: 100 }, (_, n) => waiting(`t${n}`)),
  counts: { landed: 1, needsYou: 1, inProgress: 0, notStarted: 5000 },
  parked: [{ runner: 'claude', cause: 'usage-limit', until: time, sessions: 2 }],
  cost: 2,
  costIsPartial: true,
  costs: { byDay: [], byRole: [], byTask: [] },
} as unknown as Report;

it.each([reportAsText, reportAsMarkdown])('fits one screen, and leads with the counts: %p', (describe) => {
  const printed = describe(report);
  const text = stripVTControlCharacters(printed);
  expect(text.split('\n').length).toBeLessThan(30);
  expect(text).toMatch(/^(## )?1 landed, 1 needs you, 5000 not started\n/);
  for (const part of ['at least $2.00', 'is paused', 'with 2 sessions parked', 'abcdef01', 'and 4990 more'])
    expect(text).toContain(part);
  expect(printed).not.toMatch(/In progress|\[31m/);
});

it('keeps what others wrote as text in Markdown', () => {
  const tree = fromMarkdown(reportAsMarkdown(report));
  expect(JSON.stringify(tree)).not.toMatch(/"type":"(link|html|emphasis)"/);
  expect(toString(tree).split('# [x](http://x) <img src=x> *a* `b` - red')).toHaveLength(3);
});
