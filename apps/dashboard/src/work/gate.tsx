import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { taskSubject } from '#contracts';
import type { Task } from '#tasks/api';
import type { WorkflowDetail } from '#workflows/api';
import { useLive } from '../connection/live.js';
import { counted } from '../parts/figures.js';
import { to } from '../parts/links.js';
import { Empty, Panel, QueryResult } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { Text } from '../parts/text.js';
import { QuestionPanel } from '../sessions/question.js';
import { TaskDiff } from '../review/diff.js';

/** The diffs of this many tasks of a chain are open at first. Each costs a request to git. */
const OPEN_TASKS = 5;

export function AgentAnswer({ sessionId }: { sessionId: string }): ReactNode {
  const query = useLive(['session', sessionId], ({ sessions }) => sessions.get(sessionId));
  const { role = '', question } = query.data ?? {};
  if (question) return <QuestionPanel role={role} question={question} />;
  return (
    <Panel
      title={query.data ? `The ${role} agent's answer` : "The agent's answer"}
      aside={<Link to={to.session(sessionId)}>Open the session</Link>}
    >
      <QueryResult query={query}>
        {({ output, status }) =>
          typeof output?.stdout === 'string' && output.stdout.trim() !== '' ? (
            <div className="padded">
              <Text isProse>{output.stdout}</Text>
            </div>
          ) : (
            <Empty>{`It has given none. Its session is ${status}.`}</Empty>
          )
        }
      </QueryResult>
    </Panel>
  );
}

const RECENT_EXECUTIONS = 20;

/** What the latest `onEnter` that left anything to read has printed, or its agents have answered. */
export function EntryOutput({ id, lastSessionId }: WorkflowDetail): ReactNode {
  const { data } = useLive(['executions at a gate', id], ({ executions }) =>
    executions.list({ subject: id, order: 'desc', limit: RECENT_EXECUTIONS }),
  );
  const entries = data?.items.filter(({ eventType }) => eventType === 'stage:entered') ?? [];
  const panels = entries.map(({ executionId, hookName, actions }) =>
    actions.flatMap(({ output: { sessionId, stdout } = {} }, index) => {
      if (typeof sessionId === 'string')
        return sessionId === lastSessionId ? [] : <AgentAnswer key={index} sessionId={sessionId} />;
      if (typeof stdout !== 'string' || stdout.trim() === '') return [];
      return (
        <Panel
          key={index}
          title={`Output of ${hookName}`}
          aside={<Link to={to.execution(executionId)}>Open the execution</Link>}
        >
          <div className="padded">
            <Text>{stdout}</Text>
          </div>
        </Panel>
      );
    }),
  );
  return panels.find((each) => each.length > 0);
}

export function ChainWork({ id }: { id: string }): ReactNode {
  const query = useLive(['chain', id], ({ chains }) => chains.get(id));
  return (
    <Panel
      title={`Chain ${query.data?.title ?? id}`}
      aside={<Link to={to.chain(id)}>{query.data ? counted(query.data.tasks.length, 'task') : id}</Link>}
    >
      <QueryResult query={query}>
        {({ tasks }) =>
          tasks.length === 0 ? (
            <Empty>It has no tasks.</Empty>
          ) : (
            tasks.map((task, index) => <TaskWork key={task.id} task={task} startsOpen={index < OPEN_TASKS} />)
          )
        }
      </QueryResult>
    </Panel>
  );
}

function TaskWork({ task, startsOpen }: { task: Task; startsOpen: boolean }): ReactNode {
  const { id, chainId, title, body, status, commitHash } = task;
  const [isOpen, setOpen] = useState(startsOpen);
  const subject = taskSubject(id, chainId);
  return (
    <details
      className="fold"
      open={isOpen}
      onToggle={({ target, currentTarget }) => {
        if (target === currentTarget) setOpen(currentTarget.open);
      }}
    >
      <summary>
        <strong>{title}</strong> <Status of={status} />
      </summary>
      <div className="stack">
        {body && <Text isProse>{body}</Text>}
        {isOpen && commitHash && (
          <div className="framed">
            <TaskDiff {...task} />
          </div>
        )}
        <Link to={to.task(subject)}>Open task {subject}</Link>
      </div>
    </details>
  );
}
