import type { ReactNode } from 'react';
import { useLive } from '../connection/live.js';
import { QueryResult } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { plain } from '../parts/text.js';

export function Agents(): ReactNode {
  const agents = useLive(['agents'], (api) => api.agents.list(), { restMs: 5000 });
  return (
    <QueryResult query={agents}>
      {({ items }) => (
        <ul className="items">
          {items
            .toSorted((a, b) => Number(b.available) - Number(a.available))
            .map(({ id, available, reason, description }) => (
              <li key={id}>
                <div className="row">
                  <code>{id}</code>
                  <span className="push">
                    <Status of={available ? 'available' : 'unavailable'} />
                  </span>
                </div>
                <p className="muted">{plain(reason ?? description ?? '')}</p>
              </li>
            ))}
        </ul>
      )}
    </QueryResult>
  );
}
