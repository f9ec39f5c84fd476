import { expect, it } from '@jest/globals';
import { summaryForCommit } from './commit-message.js';

it("lets no summary close an issue, and changes no other of the agent's words", () => {
  expect(summaryForCommit('Fixes #7, and closes: acme/shop#8. Fixed the prefix #9.')).toBe(
    'Fixes issue #7, and closes: issue acme/shop#8. Fixed the prefix #9.',
  );
});
