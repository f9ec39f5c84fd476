import { Activity, Bot, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { dollars } from '#contracts';
import type { TraceNode } from '#history/api';
import { traceTotals } from '#sdk/wording';
import { useLive } from '../connection/live.js';
import { duration, exactTime } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { QueryResult, Panel } from '../parts/page.js';
import { useShowMore } from '../parts/show-more.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { plain } from '../parts/text.js';
import './trace.css';

const ICONS = { event: Activity, execution: Webhook, session: Bot };
const INDENT_PX = 14;
/** A causal chain deeper than this is not indented further, so that it stays on the page. */
const DEEPEST = 24;
const AT_ONCE = 300;

export function TracePanel({ target }: { target: string }): ReactNode {
  const trace = useLive(['trace', target], (api) => api.history.trace(target), { restMs: 1000 });
  const [most, showMore] = useShowMore(trace.data?.items.length ?? 0, AT_ONCE);
  return (
    <Panel
      title="Trace"
      aside={trace.data && <span className="muted">{traceTotals(trace.data).join(' · ')}</span>}
    >
      <QueryResult query={trace}>
        {({ items }) => (
          <>
            <ol className="trace">
              {items.slice(0, most).map((node) => (
                <Node key={node.kind + node.id} {...node} />
              ))}
            </ol>
            {showMore}
          </>
        )}
      </QueryResult>
    </Panel>
  );
}

function Node({
  kind,
  id,
  depth,
  name,
  subject,
  status,
  error = '',
  costUsd,
  asked,
  ...node
}: TraceNode): ReactNode {
  const Icon = ICONS[kind];
  const notes = [
    kind === 'event' && subject,
    kind === 'event' && node.user && `by ${node.user}`,
    kind === 'event' && exactTime(node.time),
    duration(node.duration),
    costUsd && dollars(costUsd, node.atLeast),
    plain(error.slice(0, 80)),
    plain(node.note?.slice(0, 160) ?? ''),
  ];
  return (
    <li aria-level={depth + 1} aria-current={asked}>
      <span className="rails" style={{ width: Math.min(depth, DEEPEST) * INDENT_PX }} />
      <Icon className="muted" role="img" aria-label={kind} />
      <RowLink to={to[kind](id)}>{name}</RowLink>
      {status && <Status of={status} />}
      <span className="muted">{notes.filter(Boolean).join(' · ')}</span>
    </li>
  );
}
