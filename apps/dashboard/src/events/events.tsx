import type { ReactNode } from 'react';
import { canonicalType, isReserved } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import {
  SelectFilter,
  ClearFilters,
  FixedFilter,
  NEWEST,
  Pager,
  PauseButton,
  Search,
  usePausedFilters,
} from '../parts/filters.js';
import { to } from '../parts/links.js';
import { QueryResult, Page, Panel } from '../parts/page.js';
import { RowLink, Table } from '../parts/table.js';
import { plain } from '../parts/text.js';

const UUID = /^[\da-f-]{36}$/;

export function EventsPage(): ReactNode {
  const [filters, paused] = usePausedFilters();
  const { type, subject, search, records, after } = filters;
  const page = useLive(
    ['events', filters],
    // A type that is asked for by name is shown, even if it is one of Hookline's own records.
    (api) =>
      api.events.list({
        ...NEWEST,
        type: type === undefined || type.includes('*') ? type : partOfType(type),
        subject,
        search,
        after,
        records: records !== undefined || isReserved(type ?? ''),
      }),
    { paused },
  );
  return (
    <Page title="Events" actions={<PauseButton />}>
      <search className="row">
        <Search name="type" label="Type" hint="Part of a type" />
        <Search name="search" label="Subject" hint="Part of a subject" />
        <FixedFilter name="subject" label="Subject" />
        <SelectFilter
          name="records"
          label="Hookline's own record"
          choices={{ '': 'Without records', all: "With Hookline's own record" }}
        />
        <ClearFilters />
      </search>
      <Panel>
        <QueryResult query={page}>
          {({ items, next }) => (
            <>
              <Table
                items={items}
                keyOf={({ position }) => position}
                empty={
                  (type ?? subject ?? search)
                    ? 'No event matches yet. One that does will appear here.'
                    : 'Nothing has happened yet. "hookline task add ID" or "hookline emit TYPE" makes the first event.'
                }
                columns={{
                  Position: { width: 90, cell: ({ position }) => <span className="muted">{position}</span> },
                  Type: {
                    width: 230,
                    cell: (event) => <RowLink to={to.event(event.position)}>{event.type}</RowLink>,
                  },
                  Subject: { width: 230, cell: (event) => event.subject },
                  By: { width: 130, cell: ({ user }) => user },
                  Data: { cell: (event) => <code className="muted">{summaryOf(event)}</code> },
                  Time: { width: 96, kind: 'figure', cell: ({ time }) => <Ago time={time} /> },
                }}
              />
              <Pager next={next} />
            </>
          )}
        </QueryResult>
      </Panel>
    </Page>
  );
}

/** A pattern matches in any letter case. An internal type's `@` comes first. */
function partOfType(typed: string): string {
  return `${typed.startsWith('@') ? '' : '*'}${canonicalType(typed)}*`;
}

function summaryOf({ data }: HooklineEvent): string {
  const values = Object.entries(data)
    .filter(([, value]) => typeof value !== 'object' && !UUID.test(String(value)))
    .slice(0, 8);
  return plain(values.map(([key, value]) => `${key}=${JSON.stringify(value).slice(0, 80)}`).join(' '));
}
