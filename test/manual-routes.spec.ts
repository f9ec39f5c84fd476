import { it } from '@jest/globals';
import type { RouteTable } from '#engine/api';
import { ROUTES } from '../apps/orchestrator/src/routes.js';
import { KINDS_ALLOWED } from '../libs/engine/src/api/permissions.js';
import { expectGenerated, table } from './harness/generated-page.js';

const pathOf = (route: string) => route.split(' ')[1] ?? '';

it('has every route in docs/routes.md', () => {
  const rows = Object.entries(ROUTES as RouteTable)
    .sort(([one], [other]) => pathOf(one).localeCompare(pathOf(other), 'en'))
    .map(([route, { summary, allow }]) => [
      `\`${route}\``,
      summary,
      allow === 'signed' ? 'Needs none' : KINDS_ALLOWED[allow].join(', '),
    ]);
  expectGenerated('docs/routes.md', '| Route ', table(['Route', 'What it does', 'Tokens'], rows));
});
