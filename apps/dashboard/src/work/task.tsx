import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { TaskDetail } from '#attention/api';
import { TASK_INBOX, taskSubject } from '#contracts';
import type { Change } from '#history/api';
import { capitalised, costText, shortHash } from '#sdk/wording';
import type { WaitingFor } from '#tasks/api';
import { useLive } from '../connection/live.js';
import { LatestExecutions } from '../executions/execution-table.js';
import { exactTime } from '../parts/figures.js';
import { LinkList } from '../parts/link-list.js';
import { to } from '../parts/links.js';
import { Callout, DetailList, Page, PageOf, Panel } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Advice, Text } from '../parts/text.js';
import { ChangesPanel, FindingsPanel, NewCommit, useReading } from '../review/reading.js';
import { Conversation } from '../sessions/conversation.js';
import { QuestionPanel } from '../sessions/question.js';
import { SessionTable } from '../sessions/session-table.js';
import { ChangeCallout, HistoryPanel, useChanges, WhoAndWhy } from './changes.js';
import { GuardsPanel, RunningGuards } from './guards.js';
import { MetadataAndHooks } from './metadata.js';
import { RevertButton, TaskButtons } from './task-controls.js';
import { EditTaskButton } from './task-form.js';

export function TaskPage(): ReactNode {
  const { '*': name = '' } = useParams();
  const query = useLive(['task', name], ({ tasks }) => tasks.get(name));
  return (
    <PageOf query={query} noun="Task">
      {(task) => <Review key={name} {...task} />}
    </PageOf>
  );
}

function Review(task: TaskDetail): ReactNode {
  const { id, chainId, title, body, status, commitHash, waitingFor, guarding, sessions } = task;
  const subject = taskSubject(id, chainId);
  const changes = useChanges('task', subject);
  const asking = sessions.find(({ question }) => question);
  const cost = costText(task);
  const reading = useReading(task);
  return (
    <Page
      title={title}
      within={['Work', '/work']}
      badge={<Status of={status} />}
      actions={
        <>
          <EditTaskButton {...task} />
          {status === 'done' && task.approvedCommit !== undefined && <RevertButton {...task} />}
          <TaskButtons task={task} canApprove={reading.canApprove} />
        </>
      }
    >
      <NewCommit {...reading} />
      <RunningGuards guarding={guarding} />
      {asking?.question ? (
        <QuestionPanel role={asking.role} question={asking.question} />
      ) : (
        waitingFor && !guarding && <Wait {...waitingFor} />
      )}
      {task.taken && (
        <Callout tone="muted">
          <p>
            <Advice>{`"hookline task take ${subject}" opens its agent's conversation, or a shell, in its checkout.`}</Advice>
          </p>
        </Callout>
      )}
      {(status === 'cancelled' || status === 'reverted') && (
        <ChangeCallout tone="warn" change={changes.data?.findLast(({ type }) => type === `task:${status}`)} />
      )}
      {status === 'done' && task.target !== undefined && task.approvedCommit === undefined && (
        <Callout tone="muted">
          <p>It was done with nothing to land on {task.target}.</p>
        </Callout>
      )}
      <div className="columns with-side">
        <div className="stack">
          {body && (
            <Panel title="Description">
              <div className="padded">
                <Text isProse>{body}</Text>
              </div>
            </Panel>
          )}
          {task.summary !== undefined && (
            <Panel title="Author's summary">
              <div className="padded">
                <Text isProse>{task.summary}</Text>
              </div>
            </Panel>
          )}
          <FindingsPanel findings={task.findings} />
          <Verdict changes={changes.data ?? []} sessions={sessions} />
          <GuardsPanel subject={subject} />
          <ChangesPanel task={task} reading={reading} />
          {sessions.length > 0 && (
            <Panel title="Sessions" aside={cost && <span className="muted">{cost} in all</span>}>
              <SessionTable items={sessions.toReversed()} empty="None yet." isOfOneTask />
            </Panel>
          )}
          <LatestExecutions of={{ subject }} />
        </div>
        <div className="stack">
          <Panel title="Details">
            <DetailList
              of={{
                Id: <code>{subject}</code>,
                Chain: chainId && <Link to={to.chain(chainId)}>{chainId}</Link>,
                File: task.file && <code>{task.file}</code>,
                'Depends on': task.dependsOn?.[0] && <LinkList ids={task.dependsOn} to={to.task} />,
                Follows: task.follows && <LinkList ids={[task.follows]} to={to.task} />,
                Reverts: task.reverts && <LinkList ids={[task.reverts.subject]} to={to.task} />,
                Folder: task.folder && <code>{task.folder}</code>,
                Priority: task.priority || undefined,
                Commit: commitHash && <code>{shortHash(commitHash)}</code>,
                Cost: cost,
                Rejections: task.rejections || undefined,
                Created: exactTime(task.createdAt),
              }}
            />
          </Panel>
          <HistoryPanel changes={changes} subject={subject} />
          <Panel title="Messages to its agent">
            <Conversation target={TASK_INBOX + subject} />
          </Panel>
          <MetadataAndHooks {...task} />
        </div>
      </div>
    </Page>
  );
}

function Wait({ text, needsPerson, sessionId, executionId }: WaitingFor): ReactNode {
  return (
    <Callout tone={needsPerson ? 'warn' : 'busy'}>
      <p>
        <Advice>{capitalised(text)}</Advice>
        {sessionId && (
          <>
            {' '}
            · <Link to={to.session(sessionId)}>Open the session</Link>
          </>
        )}
        {executionId && (
          <>
            {' '}
            · <Link to={to.execution(executionId)}>Open the execution</Link>
          </>
        )}
      </p>
    </Callout>
  );
}

function Verdict({ changes, sessions }: { changes: Change[]; sessions: TaskDetail['sessions'] }): ReactNode {
  const verdict = changes.findLast(
    ({ type, rejectionLimit }) =>
      type === 'task:approved' || type === 'task:rejected' || rejectionLimit !== undefined,
  );
  if (!verdict) return null;
  const isOutdated = changes.some(
    ({ type, position }) => type === 'task:submitted' && position > verdict.position,
  );
  const answer = sessions.find(({ sessionId }) => sessionId === verdict.sessionId)?.output?.stdout;
  return (
    <Panel title="Review" aside={isOutdated && <span className="muted">of an earlier submission</span>}>
      <div className="padded stack">
        <WhoAndWhy {...verdict} />
        {typeof answer === 'string' && answer.trim() !== '' && <Text isProse>{answer}</Text>}
      </div>
    </Panel>
  );
}
