import type { ReactNode } from 'react';
import { useLive } from '../connection/live.js';
import { to } from '../parts/links.js';
import { Empty, Panel, QueryResult } from '../parts/page.js';
import { Tag } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice } from '../parts/text.js';

export function LandingQueue(): ReactNode {
  const queue = useLive(['landing'], ({ landing }) => landing.list());
  return (
    <Panel title="Landing queue">
      <QueryResult query={queue}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>No approved task is waiting to be merged.</Empty>
          ) : (
            <ol className="items">
              {items.map(({ subject, title, target, waitingFor }, index) => (
                <li key={subject}>
                  <div className="row">
                    <span className="muted">{index + 1}</span>
                    <RowLink to={to.task(subject)}>{title}</RowLink>
                    {target && <Tag>{`into ${target}`}</Tag>}
                  </div>
                  <p className={waitingFor.needsPerson ? 'warn' : 'muted'}>
                    <Advice>{waitingFor.text}</Advice>
                  </p>
                </li>
              ))}
            </ol>
          )
        }
      </QueryResult>
    </Panel>
  );
}
