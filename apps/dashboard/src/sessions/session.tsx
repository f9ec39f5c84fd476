import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { costOf, dollars, isUnfinished, taskNamedIn, usageOf } from '#contracts';
import type { Session } from '#sessions/api';
import { api } from '../connection/api.js';
import { useLive } from '../connection/live.js';
import { TracePanel } from '../events/trace.js';
import { CancelButton } from '../parts/command.js';
import { exactTime, number, Elapsed } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Callout, Message, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { withoutEmpty, Text } from '../parts/text.js';
import { Conversation } from './conversation.js';
import { QuestionPanel } from './question.js';
import { ReleaseButton } from './release-button.js';
import { Transcript } from './transcript.js';

export function SessionPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(['session', id], ({ sessions }) => sessions.get(id));
  return (
    <PageOf query={query} noun="Session">
      {(session) => {
        const { role, status, waiting, question, error, abandoned, allowed } = session;
        return (
          <Page
            title={`${role} session`}
            within={['Sessions', '/sessions']}
            badge={<Status of={status} />}
            actions={
              <>
                {allowed.includes('cancel') && (
                  <CancelButton
                    noun="session"
                    effect="Its agent is killed. What it has changed so far stays."
                    run={() => api.sessions.cancel(id)}
                  />
                )}
                {allowed.includes('release') && <ReleaseButton id={id} isParked={status === 'parked'} />}
              </>
            }
          >
            {question && <QuestionPanel role={role} question={question} />}
            {waiting && !question && <Message tone="warn">{`Waiting: ${waiting}`}</Message>}
            {error && <Message tone="bad">{error}</Message>}
            {abandoned && <Callout tone="warn">It ended without moving its task.</Callout>}
            <div className="columns with-side">
              <div className="stack">
                <Panel title="Transcript">
                  <Transcript key={id} id={id} />
                </Panel>
                <TracePanel target={id} />
              </div>
              <div className="stack">
                <Panel title="Details">
                  <Details {...session} />
                </Panel>
                <Panel title="Messages">
                  <Conversation key={id} target={id} isOver={!isUnfinished(status)} />
                </Panel>
              </div>
            </div>
          </Page>
        );
      }}
    </PageOf>
  );
}

function Details(session: Session): ReactNode {
  const { sessionId, workflowId, runner, context, output = {}, createdAt, startedAt, completedAt } = session;
  const { inputTokens, outputTokens = 0, costUsd, premiumRequests } = usageOf(session);
  const task = taskNamedIn(session);
  const texts = withoutEmpty({
    Context: context,
    Denied: output.denials,
    'Withheld variables': Array.isArray(output.withheldEnv)
      ? (output.withheldEnv as string[]).join(', ')
      : undefined,
    Warnings: output.warnings,
    Worktree: output.worktree,
  });
  return (
    <DetailList
      of={{
        Task: task && <Link to={to.task(task)}>{task}</Link>,
        Workflow: workflowId && <Link to={to.workflow(workflowId)}>{workflowId}</Link>,
        Runner: runner,
        'Retry of': session.retryOf && <Link to={to.session(session.retryOf)}>an earlier session</Link>,
        Created: exactTime(createdAt),
        Took: startedAt && <Elapsed from={startedAt} to={completedAt} />,
        Cost:
          costUsd === undefined
            ? completedAt && <span className="muted">not reported</span>
            : dollars(costUsd, costOf([session]).atLeast),
        Tokens: inputTokens !== undefined && `${number(inputTokens)} in, ${number(outputTokens)} out`,
        'Premium requests': premiumRequests,
        ...Object.fromEntries(Object.entries(texts).map(([name, value]) => [name, <Text>{value}</Text>])),
        Id: <code>{sessionId}</code>,
      }}
    />
  );
}
