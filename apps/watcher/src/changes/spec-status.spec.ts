import { expect, it } from '@jest/globals';
import fc from 'fast-check';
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
  '**Status**: Ready for Review (by Ann, 2025-01-01)',
  '**Status**: Ready for Review | **Created**: 2025-01-01',
  '**Created**: 2025-01-01  **Status**: Ready for Review  **Owner**: Ann',
  '**Status**: ~~Draft~~ [Ready for Review](http://example.com/1)',
  '📌 **Status**: Ready for Review — see below',
  '---\nstatus:\n---\n**Status**: Ready for Review',
  '## Status: Ready for Review',
  '## Status\n\nReady for Review',
  '| Field | Value |\n| --- | --- |\n| **Status** | Ready for Review |',
])('reads the status of %j', (text) => {
  expect(splitStatus(`${text}\n`).status).toBe('ready-for-review');
});

it.each([
  '# Status',
  'Statuses: many',
  'The status: good',
  '**Status**:\nDraft',
  '## Status\n\n## Next',
  '| Status | Meaning |\n| --- | --- |',
])('finds none in %j', (text) => {
  expect(splitStatus(text).status).toBeUndefined();
});

it('leaves the same text whatever the status', () => {
  expect(splitStatus('# A\n**Status**: Draft\nB').rest).toBe(splitStatus('# A\n**Status**: Done  \nB').rest);
});

it('finds any status among any prose, and a change to it leaves the rest alone', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{1,8}$/), { minLength: 1, maxLength: 3 });
  const prose = fc
    .array(
      fc.constantFrom(
        '# Login',
        '',
        'The status: fine',
        '**Owner**: Ann',
        '```\nStatus: 404\n```',
        '<!-- Status: Draft -->',
        '| a | b |',
      ),
    )
    .map((lines) => lines.join('\n'));
  const form = fc.constantFrom(
    '**Status**: %',
    '- **Status:** %  ',
    'Status: `%`',
    '## Status\n\n%',
    '| Status | % |',
  );
  const property = fc.property(prose, form, prose, words, words, (above, line, below, first, second) => {
    const [before, after] = [first, second].map((status) =>
      splitStatus(`${above}\n${line.replace('%', status.join(' ').toUpperCase())}\n${below}\n`),
    );
    expect([before?.status, after?.status]).toEqual([first.join('-'), second.join('-')]);
    expect(before?.rest).toBe(after?.rest);
  });
  fc.assert(property, { seed: 11 });
});
