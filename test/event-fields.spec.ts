import { expect, it } from '@jest/globals';
import { BUILT_IN_SPELLINGS } from '#contracts';
import { EVENT_GROUPS } from '#contracts/event-fields';
import type { EventGroup } from '#contracts/event-fields';
import type { EventData } from '../libs/sdk/src/event-types.js';
import { expectGenerated, table } from './harness/generated-page.js';

type Group = (typeof EVENT_GROUPS)[number];
type Root<Name> = Name extends `${infer First}.${string}` ? First : Name;
type Listed<Type, Each = Group> = Each extends { types: infer Types; fields: infer Shared }
  ? Type extends keyof Types
    ? Root<keyof Shared | (Types[Type] extends readonly [string, infer Own] ? keyof Own : never)>
    : never
  : never;
type Trigger = Group extends infer Each ? (Each extends { types: infer Types } ? keyof Types : never) : never;
type Named<Data> = keyof { [Key in keyof Data as string extends Key ? never : Key]: true };

/** What Hookline records for its own use. */
type Internal =
  | 'attached'
  | 'hooks'
  | 'imported'
  | 'firstCompletion'
  | 'addedBy'
  | 'committed'
  | 'definition'
  | 'completions'
  | 'stall'
  | 'variables'
  | 'worktree'
  | 'call'
  | 'forGuard'
  | 'awaited'
  | 'owner'
  | 'taskPosition'
  | 'retries'
  | 'lostWorkers'
  | 'notes'
  | 'claim'
  | 'budgetUsd'
  | 'lost'
  | 'daily'
  | 'awaitedBy'
  | 'result'
  | 'actions'
  | 'parentId'
  | 'carried'
  | 'uncounted'
  | 'pace'
  | 'cycle'
  | 'ticket'
  | 'passed'
  | 'byPerson'
  | 'addedByAgent'
  | 'handlers'
  | 'agents'
  | 'rejectionLimit';

/** The type checker fails on the assignment below, and names the type and field, if the table and the code differ. */
type Mismatch = {
  [Type in Trigger]:
    | `${Type} has no ${Exclude<Listed<Type>, Named<EventData[Type]>> & string}`
    | `${Type} also has ${Exclude<Named<EventData[Type]>, Listed<Type> | Internal> & string}`;
}[Trigger];
export const noMismatch = (mismatch: Mismatch): never => mismatch;

const groups: readonly EventGroup[] = EVENT_GROUPS;

it('lists every type that Hookline names', () => {
  expect(groups.flatMap(({ types }) => Object.keys(types)).sort()).toEqual(
    [...new Set(BUILT_IN_SPELLINGS.values())].sort(),
  );
});

function sectionOf({ title, types, fields }: EventGroup): string {
  const events = Object.entries(types).map(([type, [when, own = {}]]) => [
    `\`${type}\``,
    when,
    Object.entries(own)
      .map(([name, meaning]) => `\`${name}\`: ${meaning}.`)
      .join(' '),
  ]);
  const shared = Object.entries(fields).map(([name, meaning]) => [`\`${name}\``, meaning]);
  const columns = events.some(([, , own]) => own) ? 3 : 2;
  return [
    `## ${title}`,
    table(
      ['Type', 'When', 'Fields of its own'].slice(0, columns),
      events.map((row) => row.slice(0, columns)),
    ),
    shared.length === 0 ? [] : table(['Field', 'Meaning'], shared),
  ]
    .flat()
    .join('\n\n');
}

it('is what docs/events.md says', () => {
  expectGenerated('docs/events.md', `## ${groups[0]?.title}`, groups.map(sectionOf).join('\n\n'));
});
