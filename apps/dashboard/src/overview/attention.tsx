import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { FAILURES, taskSubject } from '#contracts';
import type { Need, Status as ServerStatus } from '#contracts';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { RetryButton } from '../executions/retry-button.js';
import { Command } from '../parts/command.js';
import { Ago, counted } from '../parts/figures.js';
import { ago } from '../parts/filters.js';
import { to } from '../parts/links.js';
import { Status } from '../parts/status.js';
import { RowLink } from '../parts/table.js';
import { Advice, plain } from '../parts/text.js';
import { ReleaseButton } from '../sessions/release-button.js';
import { WorkflowButton } from '../work/workflow-controls.js';

const MAX_FAILURES = 5;
const MAX_NEEDS = 10;

/** The things that need a person, each with the button that deals with it. */
export function Attention({ status, span }: { status: ServerStatus; span: string }): ReactNode {
  const filter = { status: FAILURES.join(',') };
  const { data: failures } = useLive(['failures', span], ({ executions }) =>
    executions.list({ ...filter, since: ago(span), order: 'desc', limit: MAX_FAILURES }),
  );
  const { needs, attention, listeners, unattended } = status;
  const rows = [
    ...attention.map((text) => <Row key={text} status="blocked" title={<Advice>{text}</Advice>} />),
    ...needs.slice(0, MAX_NEEDS).map((need) => <NeedRow key={need.kind + need.id} {...need} />),
    needs.length > MAX_NEEDS && (
      <li key="needs">
        <Link to="/work">{counted(needs.length - MAX_NEEDS, 'more thing')} to answer</Link>
      </li>
    ),
    ...(failures?.items ?? []).map(
      ({ executionId, hookName, subject, status: ending, error = '', triggeredAt }) => (
        <Row
          key={executionId}
          status={ending}
          title={
            <>
              <RowLink to={to.execution(executionId)}>
                {hookName}
                {subject && ` on ${subject}`}
              </RowLink>{' '}
              <Ago time={triggeredAt} />
            </>
          }
          detail={error}
          action={<RetryButton id={executionId} />}
        />
      ),
    ),
    failures?.next && (
      <li key="failures">
        <Link to={to.executions({ ...filter, span })}>More failed executions</Link>
      </li>
    ),
    ...listeners
      .filter(({ parkedCount }) => parkedCount > 0)
      .map(({ name, parkedCount, parked }) => (
        <Row
          key={name}
          status="failed"
          title={
            <Advice>{`Listener ${name} gave up on ${counted(parkedCount, 'event')}; "hookline replay --listener ${name} --parked" sends them again`}</Advice>
          }
          detail={parked[0]?.error}
        />
      )),
    unattended.length > 0 && (
      <Row
        key="unattended"
        status="waiting"
        title={
          <RowLink to="/work">
            {counted(unattended.length, 'task')} under way with no agent or hook at work
          </RowLink>
        }
        detail={unattended
          .map(
            ({ id, chainId, sessionError }) =>
              taskSubject(id, chainId) + (sessionError ? ` (${sessionError})` : ''),
          )
          .join(', ')}
      />
    ),
  ].filter(Boolean);
  if (rows.length > 0) return <ul className="items">{rows}</ul>;
  return (
    failures && (
      <p className="empty calm">
        <CircleCheck className="good" />
        Nothing is held up.
      </p>
    )
  );
}

function NeedRow({ kind, id, stage, verb, reason }: Need): ReactNode {
  const link = (text: string): ReactNode => <RowLink to={to[kind](id)}>{text}</RowLink>;
  switch (kind) {
    case 'workflow':
      return (
        <Row
          status="waiting"
          title={link(`Workflow ${id}, in stage ${stage}`)}
          detail={reason}
          action={
            (verb === 'approve' || verb === 'advance' || verb === 'resume') && (
              <WorkflowButton id={id} stage={stage} verb={verb} />
            )
          }
        />
      );
    case 'task':
      return (
        <Row
          status="blocked"
          title={link(`Task ${id} ${plain(reason)}`)}
          action={
            <Command run={() => api.tasks.unblock(id)} done={`Unblocked task ${id}.`}>
              Unblock
            </Command>
          }
        />
      );
    case 'chain':
      return (
        <Row
          status="waiting"
          title={link(`Chain ${id} ${reason}`)}
          action={
            <Command run={() => api.chains.start(id)} done={`Started chain ${id}.`}>
              Start
            </Command>
          }
        />
      );
    case 'session':
      return verb === 'answer' ? (
        <Row status="waiting" title={link('An agent has a question')} detail={reason} />
      ) : (
        <Row
          status="held"
          title={link('A session is over its budget')}
          detail={reason}
          action={<ReleaseButton id={id} />}
        />
      );
  }
}

function Row({
  status,
  title,
  detail,
  action,
}: {
  status: string;
  title: ReactNode;
  detail?: string;
  action?: ReactNode;
}): ReactNode {
  return (
    <li className="need">
      <Status of={status} />
      <div>
        {title}
        {detail && (
          <div className="muted">
            <Advice>{detail}</Advice>
          </div>
        )}
      </div>
      <div>{action}</div>
    </li>
  );
}
