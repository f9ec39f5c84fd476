import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AttentionItem } from '#attention/api';
import { taskNamedIn } from '#contracts';
import type { AttentionKind } from '#contracts';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Panel, QueryResult } from '../parts/page.js';
import { useShowMore } from '../parts/show-more.js';
import type { Tone } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice } from '../parts/text.js';
import { Remedy } from './remedy.js';

/** A row may ask for the state of its subject, so only this many are shown at first. */
const AT_ONCE = 10;
const TO_DECIDE: AttentionKind[] = [
  'question',
  'approval',
  'taken',
  'budget',
  'chain',
  'message',
  'unattended',
];

export function useAttention(): UseQueryResult<{ items: AttentionItem[] }> {
  return useLive(['attention'], ({ attention }) => attention.list());
}

export function Attention(): ReactNode {
  const attention = useAttention();
  const count = attention.data?.items.length ?? 0;
  const [most, showMore] = useShowMore(count, AT_ONCE);
  return (
    <Panel title="Needs a person" aside={count > 0 && <span className="muted">{count}</span>}>
      <QueryResult query={attention}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="empty calm">
              <CircleCheck className="good" />
              Nothing is held up.
            </p>
          ) : (
            <ul className="items">
              {items.slice(0, most).map((item) => (
                <Row key={item.id} {...item} />
              ))}
            </ul>
          )
        }
      </QueryResult>
      {showMore}
    </Panel>
  );
}

function Row(item: AttentionItem): ReactNode {
  const { kind, text, since } = item;
  const subject = item.subject === item.sessionId ? 'A session' : item.subject;
  const page = pageOf(item);
  const tone: Tone = TO_DECIDE.includes(kind) ? 'warn' : 'bad';
  return (
    <li className="need">
      <span className={`kind ${tone}`}>{kind}</span>
      <div>
        {page ? <RowLink to={page}>{subject}</RowLink> : <strong>{subject}</strong>} <Ago time={since} />
        <p className={page ? 'cut muted' : 'muted'}>
          <Advice>{text}</Advice>
        </p>
      </div>
      <div className="row">
        <Remedy {...item} />
      </div>
    </li>
  );
}

function pageOf(item: AttentionItem): string | undefined {
  const { kind, workflowId, chainId, sessionId, executionId } = item;
  const task = taskNamedIn(item);
  if (kind === 'failure' && executionId) return to.execution(executionId);
  if (task) return to.task(task);
  if (workflowId) return to.workflow(workflowId);
  return sessionId ? to.session(sessionId) : chainId && to.chain(chainId);
}
