import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Page } from '#engine/api';
import type { HookChange } from '#hooks/api';
import { describeChange } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { Panel, QueryResult } from '../parts/page.js';
import { Text } from '../parts/text.js';
import { writtenForm } from './as-yaml.js';

export function useChanges(id: string): UseQueryResult<Page<HookChange>> {
  return useLive(['hook changes', id], ({ hooks }) => hooks.history(id), { restMs: 2000 });
}

export function Changes({ id }: { id: string }): ReactNode {
  return (
    <Panel title="Changes">
      <QueryResult query={useChanges(id)}>
        {({ items }) => (
          <ol className="items">
            {items.map((change, index) => <Change key={index} {...change} />).reverse()}
          </ol>
        )}
      </QueryResult>
    </Panel>
  );
}

function Change(change: HookChange): ReactNode {
  const { user, time, definition, file } = change;
  const line = (
    <>
      {describeChange(change)}
      {user && ` by ${user}`}, <Ago time={time} />
    </>
  );
  return (
    <li>
      {definition ? (
        <details>
          <summary>{line}</summary>
          <Text>{writtenForm({ definition, file })}</Text>
        </details>
      ) : (
        line
      )}
    </li>
  );
}
