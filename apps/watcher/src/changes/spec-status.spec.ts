import { expect, it } from '@jest/globals';
import { splitStatus } from './spec-status.js';

it.each([
  '**Status**: Ready for Review',
  '**Status**: Ready for Review  \\',
  '**Status:** ready-for-review<br>',
  '- __status__ : readyForReview <!-- was Draft -->',
  '> Status: 🔍 **READY_FOR_REVIEW**',
  '\u00a0**Status**:\u00a0`ready for review`',
  '---\nStatus: "Ready for review" # at last\n---\n**Status**: Draft',
  '```\nstatus: 404\n```\n<!--\n**Status**: Draft\n-->\n**Status**: Ready for Review\n\nStatus: of something else',
])('reads the status of %j', (text) => {
  expect(splitStatus(`${text}\n`).status).toBe('ready-for-review');
});

it.each(['# Status', 'Statuses: many', 'The status: good', '**Status**:\nDraft'])(
  'finds none in %j',
  (text) => {
    expect(splitStatus(text).status).toBeUndefined();
  },
);

it('leaves the same text whatever the status', () => {
  expect(splitStatus('# A\n**Status**: Draft\nB').rest).toBe(splitStatus('# A\n**Status**: Done  \nB').rest);
});
