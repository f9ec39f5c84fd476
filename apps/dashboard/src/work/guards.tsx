import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { TaskDetail } from '#attention/api';
import type { Execution } from '#engine/api';
import { useLive } from '../connection/live.js';
import { Ago } from '../parts/figures.js';
import { NEWEST } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { Callout, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Text } from '../parts/text.js';

export function RunningGuards({ guarding }: Pick<TaskDetail, 'guarding'>): ReactNode {
  return (
    guarding && (
      <Callout tone="busy">
        <p>
          Its {guarding.verb} waits for <Link to={to.event(guarding.eventId)}>its guards</Link>.
        </p>
      </Callout>
    )
  );
}

export function GuardsPanel({ subject }: { subject: string }): ReactNode {
  const { data } = useLive(['guards', subject], (api) => api.executions.list({ ...NEWEST, subject }));
  const guards = (data?.items ?? []).filter(({ isGuard }) => isGuard);
  const latest = guards.filter((guard) => guard === guards.find(({ hookId }) => hookId === guard.hookId));
  return (
    latest.length > 0 && (
      <Panel title="Guards">
        {latest.toReversed().map((guard) => (
          <Guard key={guard.executionId} {...guard} />
        ))}
      </Panel>
    )
  );
}

function Guard({ executionId, hookName, status, error, triggeredAt, actions }: Execution): ReactNode {
  const printed = actions
    .flatMap(({ output }) => [output?.stdout, output?.stderr])
    .filter((text): text is string => typeof text === 'string' && text !== '');
  return (
    <details className="fold" open={status !== 'succeeded'}>
      <summary>
        <Status of={status} /> <strong>{hookName}</strong> <Ago time={triggeredAt} />
      </summary>
      <div className="stack">
        <Text>{printed.length > 0 ? printed.join('\n') : (error ?? 'It printed nothing.')}</Text>
        <Link to={to.execution(executionId)}>Open the execution</Link>
      </div>
    </details>
  );
}
