import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import type { AttentionItem } from '#attention/api';
import { taskNamedIn } from '#contracts';
import type { AttentionKind } from '#contracts';
import { useLive } from '../connection/live.js';
import { noteShift } from '../parts/double-click.js';
import { Ago } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Panel, QueryResult } from '../parts/page.js';
import { useShowMore } from '../parts/show-more.js';
import type { Tone } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice, plain } from '../parts/text.js';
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
  useShiftNotice(attention.data?.items);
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

function useShiftNotice(items: AttentionItem[] = []): void {
  const shown = useRef(items);
  useLayoutEffect(() => {
    const replaced = shown.current.find(({ id }, index) => items[index] && items[index].id !== id);
    shown.current = items;
    if (!replaced) return;
    const what = items.some(({ id }) => id === replaced.id)
      ? 'has moved down the list'
      : 'no longer needs that';
    noteShift(`Nothing was sent: ${replaced.subject} ${what}, and another is in its place.`);
  }, [items]);
}

function TitleOf({ task }: { task: string }): ReactNode {
  const title = useLive(['task', task], ({ tasks }) => tasks.get(task)).data?.title;
  return title !== undefined && !`/${task}`.endsWith(`/${title}`) && `${plain(title)} `;
}

function Row(item: AttentionItem): ReactNode {
  const { kind, text, since } = item;
  const subject = item.subject === item.sessionId ? 'A session' : item.subject;
  const [page, task] = [pageOf(item), taskNamedIn(item)];
  // What has a button to decide it is shown whole.
  const isCut = page && kind !== 'question' && kind !== 'approval';
  const tone: Tone = TO_DECIDE.includes(kind) ? 'warn' : 'bad';
  return (
    <li className="need">
      <span className={`kind ${tone}`}>{kind}</span>
      <div>
        {page ? <RowLink to={page}>{subject}</RowLink> : <strong>{subject}</strong>}{' '}
        {task && <TitleOf task={task} />}
        <Ago time={since} />
        <p className={isCut ? 'cut muted' : 'muted'}>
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
