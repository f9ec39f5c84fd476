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
  ...['Approved - by the team', 'Approved. Work starts soon.', 'Approved, with notes', 'Approved; see below'],
  ...[
    'Approved: ship it',
    'Approved!',
    'Approved—at last',
    'Approved -- Ann',
    'Approved / frozen',
    'Approved。开始',
  ],
  ...['✅ **APPROVED - all met**', 'Approved ✅ by Ann', ':white_check_mark: Approved :tada:', 'ℹ️ Approved'],
  ...[
    '**Approved** by Ann',
    '`approved` for now',
    '_Approved_ by Ann',
    'Approved *by Ann*',
    '"Approved" by Ann',
  ],
  ...[
    '[x] Approved',
    'Approved [PR 12](http://a.test)',
    '[Approved][1]',
    '![Approved](a.svg)',
    'Approved（第2轮）',
  ],
  ...['<span style="color: green">Approved</span> by Ann', 'Approved<br>Owner: Ann', '&nbsp;Approved'],
  ...['Approved 2026-01-02', 'Approved on 2 March 2026', 'Approved as of Jan 5', 'Approved #12'],
  ...['Draft → In Review → **Approved**', 'Approved -> see the plan', '<del>Draft</del> Approved'],
])('leaves the remark and the markup out of %j', (written) => {
  expect(splitStatus(`**Status**: ${written}\n`).status).toBe('approved');
});

it.each([
  ['In Progress - half done', 'in-progress'],
  ['in_progress', 'in-progress'],
  ['On Hold. Ask Ann.', 'on-hold'],
  ['Ready for **Review**', 'ready-for-review'],
  ['Approved for Implementation', 'approved-for-implementation'],
  ["Won't do", 'won-t-do'],
  ['Phase 1: Done', 'phase-1-done'],
  ['v1.2 Released', 'v1-2-released'],
  ['N/A', 'n-a'],
  ['En révision, à relire', 'en-révision'],
])('keeps the words of %j together', (written, status) => {
  expect(splitStatus(`**Status**: ${written}\n`).status).toBe(status);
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
