import { expect, it } from '@jest/globals';
import stringWidth from 'string-width';
import type { Activity, AttentionItem } from '#attention/api';
import { activityScreen } from './activity.js';

const since = new Date().toISOString();
const command = 'hookline task approve checkout/guests --commit 0123456789ab';
const activity: Activity = {
  ...{ position: 1, paused: false, notStarted: 2, isIdle: false },
  needsYou: [{ text: 'Task checkout/guests needs your approval', command } as AttentionItem],
  underWay: ['in-progress', 'in-review', 'landing'].map((status, index) => ({
    ...{ kind: 'task', subject: `shop/${index}`, title: '日本語の長い題名'.repeat(5), status, since },
    ...{ cost: 0.5, costIsPartial: false, waiting: 'it is in the merge queue of main' },
    agent: {
      sessionId: 's',
      role: 'impl',
      lastAction: { time: since, kind: 'tool', text: '\x1b[2JBash npm test' },
    },
  })),
};

it.each([20, 40, 120])('fits %i columns, and cuts no command', (columns) => {
  const screen = activityScreen(activity, { columns, rows: 50 });
  expect(Math.max(...screen.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
  expect(screen.replaceAll('\n', '')).toContain(command);
  expect(screen).not.toContain('\x1b[2J');
});

it('keeps what needs a person on a short screen', () => {
  const lines = activityScreen(activity, { columns: 80, rows: 8 }).split('\n');
  expect([lines.length, lines[2], lines.at(-1)]).toEqual([7, 'Needs you', '… 9 more lines']);
});
